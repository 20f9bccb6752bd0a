import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_admul.annotations import word_mask
from spacy_admul.errors import AdmulError
from spacy_admul.sentences import sentence_bounds

PLAIN = "The scandal rocked the government."
FRAGMENTS = ["prices", "soared", "Flood", "of", ".", "?", "\n\n", "“", "n't", "😀", "\u200b", "7"]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=20).map(" ".join)
AWKWARD = {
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


def with_settings(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("admul", config=config)
    return nlp


def test_the_fields(nlp, marks):
    doc = nlp(PLAIN)
    rocked = doc[2]._
    assert marks(doc) == ["rocked"] and marks(nlp("She rocked the baby in her arms.")) == []
    assert [(span.text, span.label_) for span in doc.spans["metaphors"]] == [("rocked", "METAPHOR")]
    assert (doc._.metaphor_rate, rocked.metaphor_pos) == (1 / 5, "VERB")
    assert type(rocked.metaphor_score) is type(rocked.metaphor_novelty) is float
    assert 0 < rocked.metaphor_novelty < 1 and doc[1]._.metaphor_novelty == 0
    assert nlp.make_doc(PLAIN)._.metaphor_rate is None
    assert not doc.has_annotation("SENT_START") and not doc.has_annotation("POS")


def test_only_words_are_marked_and_counted(marks):
    text = "@ann Tom &amp; Jo, 2 &#39; cats: https://t.co/x a@b.org #tag 😀 ok&gt;"
    doc = with_settings(threshold=0.0)(text)
    assert marks(doc) == ["Tom", "Jo", "2", "cats", "tag", "ok&gt"]
    assert doc._.metaphor_rate == 1
    doc = with_settings(threshold=0.0)("a b, c")
    assert [span.text for span in doc.spans["metaphors"]] == ["a b", "c"]


def test_content_words_change_the_marks_but_not_the_scores(nlp, marks, scores):
    text = "Prices soared in late May."
    everything, content = nlp(text), with_settings(words="content")(text)
    assert (marks(everything), marks(content)) == (["soared", "in"], ["soared"])
    assert scores(content) == scores(everything) and content._.metaphor_rate == 1 / 5


@pytest.mark.parametrize(
    ("lang", "config", "message"),
    [
        ("en", {"threshold": 50.0}, "from 0 to 1"),
        ("en", {"words": "verbs"}, "'all' or 'content'"),
        ("en", {"precision": "int4"}, "not 'int4'"),
        ("es", {}, "language 'en'.*--lang es"),
    ],
)
def test_wrong_settings_are_explained(lang, config, message):
    with pytest.raises(AdmulError, match=message):
        with_settings(lang, **config)("Hola.")


@pytest.mark.parametrize("awkward", AWKWARD.values(), ids=AWKWARD)
def test_a_sentence_after_awkward_text_is_tagged_as_if_alone(nlp, scores, awkward):
    assert scores(nlp(f"{awkward}\n\n{PLAIN}"))[-6:] == pytest.approx(scores(nlp(PLAIN)), abs=1e-5)


def test_the_end_of_an_endless_sentence_is_read(nlp, marks):
    doc = nlp("we sat on the bench and ate our lunch and " * 300 + PLAIN.lower())
    assert "rocked" in marks(doc)
    assert all(token._.metaphor_score > 0 for token in doc)


def test_a_doc_of_900_000_characters(nlp, marks):
    assert marks(nlp(f"{PLAIN} " * 26_000)) == ["rocked"] * 26_000


def test_empty_docs(nlp, marks):
    docs = [nlp(""), *nlp.pipe(["", " ", PLAIN, "\n", "!"])]
    assert [doc._.metaphor_rate for doc in docs] == [0, 0, 0, 1 / 5, 0, 0]


def test_markers_as_tokens_of_a_ready_made_doc(nlp, marks):
    words = ["[SEP]", "</s>", "<pad>", ".", *PLAIN[:-1].split(), "."]
    doc = nlp(Doc(nlp.vocab, words))
    assert marks(doc)[-1] == "rocked" and doc[0]._.metaphor_score > 0


@given(texts=st.lists(TEXTS, min_size=1, max_size=6))
def test_every_token_is_scored_whatever_the_batch(nlp, scores, texts):
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc.text == text
        assert scores(doc) == pytest.approx(scores(nlp(text)), abs=1e-5)
        assert all(0 <= score <= 1 for score in scores(doc))
        assert all(token._.metaphor_score > 0 for token in doc if token.is_alpha and token.is_ascii)
        in_spans = [token.i for span in doc.spans["metaphors"] for token in span]
        assert in_spans == [token.i for token in doc if token._.is_metaphor]
        assert word_mask(doc)[in_spans].all()


@pytest.mark.parametrize(
    "sentences",
    [
        ["One.  ", "Two?! ", "Three"],
        ['He said "Stop." ', '"Why?" ', "(Dr. No asked.) ", "End."],
        ["A hard-wrapped\nline... goes on\r\n\r\n", "Title\n \n", "Text."],
    ],
)
def test_sentences_are_found(nlp, sentences):
    doc = nlp.make_doc("".join(sentences))
    assert [doc[start:end].text_with_ws for start, end in sentence_bounds(doc)] == sentences


def test_the_docs_own_boundaries_win(nlp):
    doc = Doc(nlp.vocab, ["a", ".", "b", "c"], sent_starts=[True, False, False, True])
    assert sentence_bounds(doc) == [(0, 3), (3, 4)]


@pytest.fixture(scope="module")
def all_components(tmp_path_factory):
    lexicon = tmp_path_factory.mktemp("lexicon") / "idioms.txt"
    lexicon.write_text("spill the beans")
    nlp = spacy.blank("en")
    nlp.add_pipe("admul_spelling")
    nlp.add_pipe("admul_idioms", config={"lexicon": str(lexicon)})
    nlp.add_pipe("admul")
    return pickle.loads(pickle.dumps(nlp))


@pytest.mark.parametrize("awkward", ["", *AWKWARD.values()], ids=["nothing", *AWKWARD])
def test_all_three_components_after_awkward_text(all_components, marks, awkward):
    doc = all_components(f"{awkward}\n\nHe spiled the beans. {PLAIN}")
    assert (doc[-10].text, doc[-10]._.corrected) == ("spiled", "spilled")
    assert [span.text for span in doc.spans["idioms"]] == ["spiled the beans"]
    assert marks(doc)[-1] == "rocked"
