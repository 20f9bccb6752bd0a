"""The public corpora, against their published counts."""

import numpy as np
import pytest
import spacy

from spacy_admul.corpora.published.assets import fetch_nltk
from spacy_admul.corpora.published.conversion import count
from spacy_admul.corpora.published.semcor import read_semcor
from spacy_admul.corpora.published.verb_sets import read_verb_set
from spacy_admul.corpora.published.vua import read_vua
from spacy_admul.corpora.user.labelled_files import read_labelled
from spacy_admul.evaluation.running import outcomes_on


@pytest.fixture(scope="module")
def vua(assets):
    return read_vua(assets / "vua")


@pytest.mark.parametrize("name", ["cometa_train.tsv", "cometa_test.tsv"])
def test_cometa_is_read_as_a_users_file(assets, name):
    path = assets / "cometa" / name
    n_marks = path.read_text("utf-8").count("-METAPHOR")
    assert count(read_labelled(path))["positive"] == n_marks


def ids(sentences):
    return {(sentence.meta["doc"], sentence.meta["sentence"]) for sentence in sentences}


@pytest.mark.parametrize(
    ("name", "labelled", "positive"),
    [
        ("all_published_train", 116_622, 13_051),
        ("all_published_dev", 38_628, 4_487),
        ("all_published_test", 50_175, 6_243),
        ("verb_published_train", 15_516, 4_329),
        ("verb_published_dev", 1_724, 464),
        ("verb_published_test", 5_873, 1_761),
        ("shared_allpos_train", 72_611, 11_044),
        ("shared_allpos_test", 22_196, 3_982),
        ("shared_verbs_train", 17_240, 4_793),
        ("shared_verbs_test", 5_873, 1_761),
    ],
)
def test_vua_counts(vua, name, labelled, positive):
    counts = count(vua[name])
    assert (counts["labelled"], counts["positive"]) == (labelled, positive)


def test_training_text_is_annotated_whole_and_apart_from_dev_and_test(vua):
    train, dev = ids(vua["train"]), ids(vua["dev"])
    never_annotated = {("b1g-fragment02", str(n)) for n in range(766, 1485)}
    assert never_annotated & ids(vua["all_published_train"])
    assert not (train | dev) & never_annotated and not train & ids(vua["all_published_dev"])
    test_texts = {text for text, _ in ids(vua["test_full"])}
    assert len(test_texts) == 27 and not test_texts & {text for text, _ in train | dev}
    assert len(train - ids(vua["all_published_train"])) > 4000
    characters = {c for s in vua["train"] + vua["all_published_test"] for c in "".join(s.words)}
    assert set("‘’—…£é") <= characters and not set("�\x80äåÌ") & characters


def test_novelty_lands_on_metaphors_only(vua):
    scored = [
        (label, value)
        for sentence in vua["train"] + vua["dev"] + vua["test_full"]
        for label, value in zip(sentence.labels, sentence.outputs.get("novelty", ()), strict=False)
        if value is not None
    ]
    assert len(scored) > 12_000 and all(label == 1 and 0 <= value <= 1 for label, value in scored)


def test_verb_sets(assets):
    mohx = read_verb_set(assets / "mohx" / "MOH-X_formatted_svo_cleaned.csv")
    trofi = read_verb_set(assets / "trofi" / "TroFi_formatted_all3737.csv")
    assert [list(count(s).values())[1:] for s in (mohx, trofi)] == [[647, 315], [3737, 1627]]
    assert not any("-LRB-" in sentence.words for sentence in trofi)
    assert len({s.meta["doc"] for s in trofi}) == len({tuple(s.words) for s in trofi}) < 3737


@pytest.mark.usefixtures("assets")
def test_semcor_counts(tmp_path):
    fetch_nltk(tmp_path, ["semcor", "wordnet"])
    sentences = read_semcor(tmp_path / "assets" / "nltk_data")
    counts = count(s for s in sentences if any(label is not None for label in s.labels))
    assert (counts["sentences"], counts["labelled"]) == (34_555, 130_242)
    assert 1 - counts["positive"] / counts["labelled"] == pytest.approx(0.6071, abs=1e-4)


def test_int8_is_as_accurate_as_float32_on_dev(nlp, vua):
    reference = spacy.blank("en")
    reference.add_pipe("admul", config={"precision": "float32"})
    tuned, exact = (outcomes_on(pipeline, vua["dev"]) for pipeline in (nlp, reference))
    assert tuned.metrics()["f1"] == pytest.approx(exact.metrics()["f1"], abs=0.003)
    assert tuned.metrics()["f1"] > 0.77 and np.abs(tuned.scores - exact.scores).mean() < 0.005
