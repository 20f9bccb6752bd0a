"""An output is a few lines of config and some gold. Everything else follows."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
import spacy
from thinc.api import Adam
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.answers import score_outputs
from spacy_admul.evaluation.running import as_examples, values_on
from spacy_admul.pipeline.detector import detector_of, make_nlp
from spacy_admul.records.record import read_records

TOYS = {
    "tense": {"kind": "label", "labels": ["PAST", "NONE"]},
    "size": {"kind": "number", "words": "all"},
    "wet": {"kind": "probability", "flag": "soaked"},
    "unseen": {"kind": "number"},
}
TEXT = "Prices soared in the shop . A flood of letters came ."


def model(**settings):
    return {"@architectures": "admul.AdMul.v1", **settings}


def update(nlp, sentences, steps):
    optimiser = Adam(3e-3, use_averages=False)
    for _ in range(steps):
        nlp.update(as_examples(nlp, sentences), sgd=optimiser)
    return nlp


@pytest.fixture(scope="module")
def gold(metaphors):
    def outputs(words):
        return {
            "tense": ["PAST" if word.endswith("ed") else "NONE" for word in words],
            "size": [len(word) / 10 for word in words],
            "wet": [int(word == "flood") for word in words],
        }

    return [replace(sentence, outputs=outputs(sentence.words)) for sentence in metaphors]


@pytest.fixture(scope="module")
def toy(encoder, gold, tmp_path_factory):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    config = {"precision": "float32", "model": model(outputs=TOYS)}
    nlp.add_pipe("admul", config=config).initialize(list, encoder=encoder)
    folder = tmp_path_factory.mktemp("toy")
    detector_of(update(nlp, gold, 200)).to_disk(folder)
    return folder


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_new_output_reaches_tokens_and_records(toy, precision, tmp_path):
    doc = make_nlp(toy, precision=precision)(TEXT)
    assert {t.text: t._.metaphor_tense for t in doc if t._.metaphor_tense} == {
        "soared": "PAST",
        "flood": "NONE",
    }
    assert [t._.metaphor_size for t in doc] == pytest.approx([len(t) / 10 for t in doc], abs=0.12)
    assert [t.text for t in make_nlp(toy, words="soaked")(TEXT) if t._.is_metaphor] == ["flood"]

    arguments = ["predict", "--text", TEXT, "--weights", str(toy), "--precision", precision]
    printed = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    soared, flood = printed["metaphors"]
    assert (soared["tense"], soared["soaked"], flood["soaked"]) == ("PAST", False, True)
    assert flood["size"] == pytest.approx(doc[7]._.metaphor_size, abs=1e-3)
    assert flood["vividness"] is flood["vivid"] is flood["domain"] is None
    assert "unseen" not in flood
    for name in ("out.parquet", "out.csv"):
        CliRunner().invoke(app, [*arguments, "-o", str(tmp_path / name)], catch_exceptions=False)
    assert next(read_records(tmp_path / "out.parquet"))["metaphors"] == printed["metaphors"]
    assert "PAST" in (tmp_path / "out.csv").read_text("utf-8")


def test_each_kind_is_scored_in_its_own_way(toy, gold):
    scores = score_outputs(make_nlp(toy), gold)
    assert scores["tense"]["accuracy"] == scores["wet"]["average_precision"] == 1
    assert scores["size"]["spearman"] > 0.9
    # The literal flood is wet too, but isn't marked.
    assert (scores["wet"]["precision"], scores["wet"]["recall"]) == (1, 0.5)


def test_training_on_plain_labels_holds_the_other_outputs_steady(toy, metaphors):
    flipped = [replace(s, labels=[1 - label for label in s.labels]) for s in metaphors]

    def sizes(nlp):
        return values_on(nlp, metaphors).of(size)

    spacy.util.fix_random_seed(0)
    start = make_nlp(toy)
    size = detector_of(start).description.learned["size"]
    held, loose = (
        update(make_nlp(toy, precision="float32", model=model(loss={"hold": hold})), flipped, 60)
        for hold in (1.0, 0.0)
    )
    held_drift, loose_drift = (np.abs(sizes(nlp) - sizes(start)).mean() for nlp in (held, loose))
    assert held_drift < loose_drift / 2
    # The start weights get every one of these labels wrong.
    assert held.evaluate(as_examples(held, flipped))["metaphor_f"] > 0.8
    assert list(detector_of(held).description.learned) == ["metaphor", "tense", "size", "wet"]
    assert list(detector_of(loose).description.learned) == ["metaphor"]


def test_a_lexicon_teaches_a_head_and_travels_with_the_weights(encoder, metaphors, tmp_path):
    table = tmp_path / "words.tsv"
    table.write_text("word\tdomain\nsoar\tHEIGHT\nattack\tWAR\nflood\tWEATHER WATER\n")
    nlp = spacy.blank("en")
    settings = model(loss={"word_class": 1.0}, outputs={"domain": {"lexicon": str(table)}})
    nlp.add_pipe("admul", config={"model": settings}).initialize(list, encoder=encoder)
    detector_of(update(nlp, metaphors, 80)).to_disk(tmp_path / "weights")
    table.unlink()
    nlp = make_nlp(tmp_path / "weights")
    soared, flood = (t._.metaphor_domain for t in nlp(TEXT) if t._.is_metaphor)
    assert soared == "HEIGHT" and flood in ("WEATHER", "WATER")
    head = values_on(nlp, metaphors[2:3]).of(detector_of(nlp).description.learned["domain"])
    assert head[1] == "WAR"


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ({"toy": {"kind": "colour"}}, "kind is one of"),
        ({"toy": {"kind": "label"}}, "`labels` go with"),
        ({"toy": {}}, "missing or unknown setting"),
        ({"lemma": {"kind": "number"}}, "can't be the name"),
    ],
)
def test_a_wrong_output_is_explained(outputs, message):
    with pytest.raises(AdmulError, match=message):
        spacy.blank("en").add_pipe("admul", config={"model": model(outputs=outputs)})


def test_the_factory_declares_every_field_that_it_sets(nlp):
    written = {
        f"{'doc' if start is None else 'token'}._.{name}"
        for _, name, start, _ in nlp(TEXT).user_data
    }
    assert written | {"doc.spans"} == set(nlp.get_pipe_meta("admul").assigns)


def test_a_users_domains_win_and_are_saved_with_the_pipeline(tmp_path):
    def domains(nlp):
        return [t._.metaphor_domain for t in nlp(TEXT) if t.text in ("soared", "shop", "flood")]

    table, other = tmp_path / "mine.csv", tmp_path / "other.csv"
    table.write_text(
        "My domains\n\nWord;POS;Domain\nSoar;verb;bird flight\nflood;;deluge\nshop;;TRADE\n"
    )
    other.write_text("word,pos,domain\nsoar,NOUN,NONE\nflood,noun,RAIN\n")
    nlp = make_nlp(domains=str(table))
    nlp.to_disk(tmp_path / "saved")
    data = nlp.to_bytes()
    table.unlink()
    copies = [spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))]
    for pipeline in (nlp, make_nlp(domains=str(table)).from_bytes(data), *copies):
        assert domains(pipeline) == ["BIRD FLIGHT", "", "DELUGE"]
    changed = spacy.load(tmp_path / "saved", config={"components.admul.domains": str(other)})
    assert domains(changed) == [domains(make_nlp())[0], "", "RAIN"]
    with pytest.raises(AdmulError, match=r"no table .*mine\.csv"):
        make_nlp(domains=str(table))(TEXT)
