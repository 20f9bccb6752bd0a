"""All three components, with each of the shipped models."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_admul.doc.words import word_mask

PLAIN = "The scandal rocked the government."
FRAGMENTS = ["prices", "soared", "Flood", "of", ".", "?", "\n\n", "“", "n't", "😀", "\u200b", "7"]
FRAGMENTS += ["spiled the beans", "alot", "<mask>"]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=20).map(" ".join)
AWKWARD = {
    "nothing": "",
    "punctuation": "?! ... ;",
    "emoji": "👩‍👩‍👧 🏳️‍🌈",
    "invisible": "a\u200bb \u200b \x00 \x1b \ufeff",
    "combining": "e\u0301\u0301 Z\u0351\u036b",
    "right to left": "שלום \u202e مرحبا",
    "long token": "ab-c" * 1250,
    "one unbroken token": "x" * 5000,
    "line breaks": "\r\n" * 1000,
    "odd spaces": "a\t\t\t\u00a0\u00a0b  “c”  d",
    "no full stop": "and then we went on " * 600,
    "markers": "[SEP] </s> <mask> <pad>",
}


@pytest.mark.parametrize("awkward", AWKWARD.values(), ids=AWKWARD)
def test_sentences_after_awkward_text_are_tagged_as_if_alone(full, results, awkward):
    text = f"He spiled the beans. {PLAIN}"
    alone, after = results(full(text)), results(full(f"{awkward}\n\n{text}"))
    assert after["scores"][-11:] == pytest.approx(alone["scores"], abs=1e-5)
    assert after["corrected"][-10] == "spilled" and after["marks"][-1] == "rocked"
    assert after["idioms"] == [("spiled the beans", "spill the beans")]


@pytest.mark.parametrize("kind", ["emoji", "invisible", "right to left", "long token", "markers"])
def test_awkward_text_does_not_hide_the_rest_of_its_sentence(full, marks, kind):
    assert "rocked" in marks(full(f"{AWKWARD[kind]} and {PLAIN.lower()}"))


def test_the_end_of_an_endless_sentence_is_read(full, marks):
    doc = full("we sat on the bench and ate our lunch and " * 300 + PLAIN.lower())
    assert "rocked" in marks(doc)
    assert all(token._.metaphor_score > 0 for token in doc)


def test_a_doc_of_900_000_characters(full, marks):
    doc = full(f"{PLAIN} " * 26_000 + "He spiled the beans.")
    assert marks(doc[:-5]) == ["rocked"] * 26_000
    assert [span.text for span in doc.spans["idioms"]] == ["spiled the beans"]


def test_empty_docs(full):
    docs = [full(""), *full.pipe(["", " ", PLAIN, "\n", "!"])]
    assert [doc._.metaphor_rate for doc in docs] == [0, 0, 0, 1 / 5, 0, 0]


def test_markers_as_tokens_of_a_ready_made_doc(full, marks):
    markers = AWKWARD["markers"].split()
    doc = full(Doc(full.vocab, [*markers, *PLAIN[:-1].split(), "."]))
    assert "rocked" in marks(doc) and all(token._.metaphor_score > 0 for token in doc)
    assert [token._.corrected for token in doc[:4]] == markers


@given(texts=st.lists(TEXTS, min_size=1, max_size=6))
def test_every_token_is_scored_whatever_the_batch(full, results, texts):
    for text, doc in zip(texts, full.pipe(texts), strict=True):
        assert doc.text == text
        found, alone = results(doc), results(full(text))
        assert all(0 <= score <= 1 for score in found["scores"])
        assert found.pop("scores") == pytest.approx(alone.pop("scores"), abs=1e-5)
        assert found == alone
        assert all(token._.metaphor_score > 0 for token in doc if token.is_alpha and token.is_ascii)
        for span in (*doc.spans["metaphors"], *doc.spans["idioms"]):
            assert text[span.start_char : span.end_char] == span.text
        in_spans = [token.i for span in doc.spans["metaphors"] for token in span]
        assert in_spans == [token.i for token in doc if token._.is_metaphor]
        assert word_mask(doc)[in_spans].all()
