import pytest

from spacy_admul.corpora.published.conversion import count
from spacy_admul.corpora.published.languages import read_komet, read_model_labelled
from spacy_admul.errors import AdmulError
from spacy_admul.training.project import project_folder


def test_every_word_is_judged_and_only_noticed_ones_are_vivid(tmp_path):
    (tmp_path / "de-running-2.txt").write_text("C_Im Mai M_explodierte/FIRE EU/USA\n\n", "utf-8")
    (tmp_path / "de-check.txt").write_text("Nur zum Prüfen\n", "utf-8")
    (sentence,) = read_model_labelled(tmp_path, "running")
    assert sentence.words == ["Im", "Mai", "explodierte", "EU/USA"]
    assert sentence.labels == [1, 0, 1, 0]
    assert sentence.outputs == {
        "vividness": [None, 0, 0.9, 0],
        "domain": [None, None, "FIRE", None],
    }
    assert sentence.meta["lang"] == "de"


def test_a_mistyped_domain_is_named(tmp_path):
    (tmp_path / "de-running.txt").write_text("M_explodierte/FEUER\n", "utf-8")
    with pytest.raises(AdmulError, match="de-running: FEUER"):
        list(read_model_labelled(tmp_path, "running"))


def test_no_scored_sentence_is_trained_on():
    folder = project_folder() / "labels" / "languages"
    matched, running, check = (
        {tuple(sentence.words) for sentence in read_model_labelled(folder, kind)}
        for kind in ("matched", "running", "check")
    )
    assert check and not check & (matched | running)


def test_komet_counts(assets):
    counts = count(read_komet(assets / "komet" / "komet_test_sentences.json"))
    assert counts == {"sentences": 2793, "labelled": 52_179, "positive": 3367}
