"""Joined words and markup, through the command."""

import unicodedata
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"


def sentences(record):
    return [record["text"][start:end] for start, end, _ in record["sentences"]]


@pytest.mark.parametrize(
    ("name", "n_sentences"),
    [("citations.txt", 3), ("dashes.txt", 1), ("dashes-ascii.txt", 1), ("no-space.txt", 3)],
)
def test_joined_words(predict, name, n_sentences):
    [record] = predict(CASES / name)
    assert (record["n_words"], len(record["sentences"])) == (7, n_sentences)
    assert [(m["start"], m["end"]) for m in record["metaphors"]] == [(7, 13)]


def test_markup_stays_in_the_text_and_out_of_the_sentences(predict):
    marked_up, twin = predict(CASES / "html-tags-in-text.csv")
    assert marked_up["text"].startswith("<p>Prices")
    assert sentences(marked_up) == sentences(twin)
    assert marked_up["n_words"] == twin["n_words"] == 11
    assert [record["n_words"] for record in predict(CASES / "markup.csv")] == [7, 5, 5]


def test_an_abbreviation_ends_no_sentence(predict):
    assert len(predict(CASES / "abbreviations.txt")[0]["sentences"]) == 1


def test_accents_count_and_match_in_either_form(predict):
    texts = [unicodedata.normalize(form, "A café.Zoë's flood.") for form in ("NFC", "NFD")]
    for pattern in texts:
        records = predict("--text", texts[0], "--text", texts[1], "--match", pattern[:7])
        assert [(r["n_words"], len(r["sentences"])) for r in records] == [(5, 2)] * 2
