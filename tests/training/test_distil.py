import json

import pytest

from spacy_admul.corpora.docbin import read_docbin, write_docbin
from spacy_admul.corpora.published.held_out import HeldOut
from spacy_admul.errors import AdmulError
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


@pytest.fixture
def label(metaphors, tmp_path):
    write_docbin(metaphors, tmp_path / "gold.spacy")

    def run(nlp, n_sentences=1):
        row = json.dumps({"source": "a", "words": ["Prices", "soared"]}) + "\n"
        (tmp_path / "text.jsonl").write_text(row * n_sentences)
        distil.label(nlp, tmp_path / "gold.spacy", tmp_path / "text.jsonl", tmp_path / "taught")
        return tmp_path / "taught"

    return run


def test_labelling_deletes_and_replaces_only_its_own_files(nlp, label, metaphors, monkeypatch):
    monkeypatch.setattr(distil, "_SHARD_SENTENCES", 1)
    folder = label(nlp, 3)
    for name in ("mine.spacy", "text/mine.spacy", "text/0003.spacy"):
        write_docbin(metaphors, folder / name)
    label(nlp, 1)
    left = {path.relative_to(folder).as_posix() for path in folder.rglob("*.spacy")}
    assert left == {
        "gold.spacy",
        "mine.spacy",
        *(f"text/{n}.spacy" for n in ("0000", "0003", "mine")),
    }
    with pytest.raises(AdmulError, match=r"0003\.spacy exists, and no teacher wrote it"):
        label(nlp, 4)


def test_a_teacher_passes_on_only_what_it_learned(nlp, train, encoder, label):
    (plain,) = read_docbin(label(train(encoder, steps=1)) / "text")
    assert (list(plain.teacher), plain.outputs, plain.pos) == (["metaphor"], {}, None)
    (full,) = read_docbin(label(nlp) / "text")
    assert full.teacher["word_class"] == ["NOUN", "VERB"]
    # It learned novelty on metaphors alone.
    assert [value is None for value in full.teacher["novelty"]] == [True, False]
