"""What release 0.1.1 wrote opens whole. Results and sheets are tested with their readers."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.errors import AdmulError
from spacy_admul.pipeline.detector import make_nlp

STORED = Path(__file__).parent / "stored" / "format-1"


def test_a_pipeline_opens_whole_and_as_a_folder(scores):
    expected = json.loads((STORED / "scores.json").read_text("utf-8"))
    folder = make_nlp(STORED / "pipeline" / "admul", precision="int8")
    for nlp in (spacy.load(STORED / "pipeline"), folder):
        doc = nlp(expected["text"])
        assert scores(doc) == pytest.approx(expected["scores"], abs=0.02)
        assert {(t._.metaphor_novelty, t._.metaphor_pos) for t in doc} == {(0, "")}


def test_weights_tag_as_the_stored_docs_say_and_after_saving_again(tmp_path):
    def fields(doc, *names):
        return [token._.get(f"metaphor_{name}") for token in doc for name in names]

    nlp = make_nlp(STORED / "weights", threshold=0.0, precision="float32")
    (stored,) = DocBin().from_disk(STORED / "tagged.spacy").get_docs(nlp.vocab)
    nlp.to_disk(tmp_path)
    assert fields(stored, "pos") == ["NOUN", "VERB", ""]
    for doc in (nlp(stored.text), spacy.load(tmp_path)(stored.text)):
        old = "score", "novelty", "pos"
        assert fields(doc, *old) == pytest.approx(fields(stored, *old), abs=1e-5)
        assert set(fields(doc, "vividness", "domain")) == {0.0, ""}
    with pytest.raises(AdmulError, match="trained with vividness"):
        make_nlp(STORED / "weights", words="vivid")("Prices soared.")


def test_gold_keeps_its_novelty_and_its_teacher():
    first, second = read_docbin(STORED / "gold.spacy")
    assert (first.labels, first.pos, first.meta) == (
        [0, 1, None],
        ["NOUN", "VERB", "PUNCT"],
        {"doc": "a"},
    )
    assert first.outputs == {"novelty": [None, 0.75, None]}
    assert first.teacher == {"metaphor": [0.125, 0.875, 0.0]}
    assert (second.outputs, second.teacher) == ({}, {})
