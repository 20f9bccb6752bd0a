import json

import pytest

from spacy_admul.corpora.docbin import read_docbin, write_docbin
from spacy_admul.corpora.published.held_out import HeldOut
from spacy_admul.training import distil


def test_held_out_text_is_recognised_in_any_typography_and_in_part():
    held_out = HeldOut(
        ["He didn't absorb it.", "one two three four five six seven eight nine", "Yes"]
    )
    assert held_out.overlaps(["he", "did", "n't", "ABSORB", "it"])
    assert held_out.overlaps(["So", "two three four five", ",", "six seven eight nine", "ten"])
    assert not held_out.overlaps(["Yes"]) and not held_out.overlaps(["one", "two", "three"])


def test_labelling_keeps_finished_shards(nlp, metaphors, scores, monkeypatch, tmp_path):
    monkeypatch.setattr(distil, "_SHARD_SENTENCES", 2)
    write_docbin(metaphors, tmp_path / "gold.spacy")
    rows = [{"source": "a", "words": ["Prices", "soared", str(n)]} for n in range(5)]
    (tmp_path / "text.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    arguments = nlp, tmp_path / "gold.spacy", tmp_path / "text.jsonl", tmp_path / "taught"
    distil.label(*arguments)
    (tmp_path / "taught" / "text" / "0001.spacy").unlink()
    labelled, values_on = [], distil.values_on
    monkeypatch.setattr(distil, "values_on", lambda n, s: labelled.extend(s) or values_on(n, s))
    distil.label(*arguments)

    assert [sentence.words[-1] for sentence in labelled] == ["2", "3"]
    text = read_docbin(tmp_path / "taught" / "text")
    assert [sentence.labels for sentence in text] == [[None] * 3] * 5
    assert text[4].teacher["metaphor"] == pytest.approx(scores(nlp("Prices soared 4")), abs=1e-5)
    assert read_docbin(tmp_path / "taught" / "gold.spacy")[0].labels == metaphors[0].labels
