import pytest
import spacy
from spacy.tokens import Doc

from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.errors import AdmulError

PLAIN = "The scandal rocked the government."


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
        ("en", {"words": "verbs"}, "'all', 'content', 'vivid'"),
        ("en", {"precision": "int4"}, "not 'int4'"),
        ("es", {}, "language 'en'.*--lang es"),
    ],
)
def test_wrong_settings_are_explained(lang, config, message):
    with pytest.raises(AdmulError, match=message):
        with_settings(lang, **config)("Hola.")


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
