import sys
import unicodedata

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_admul.doc.respelling import words_as_read
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.tokenizer import check_language, make_tokenizer
from spacy_admul.doc.words import word_mask
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.spellings import plain_spelling
from spacy_admul.model.typography import normalise_word

TWO = "Prices soared. Wages collapsed."
ONE = "Prices soared and wages collapsed."
TWINS = {
    "Prices soared.[1] Wages collapsed.[2][3]": TWO,
    "Prices soared[1, 2]. Wages collapsed [3–5].": TWO,
    "Prices soared.[citation needed] Wages collapsed.[a]": TWO,
    "Prices soared.12 Wages collapsed.3,4": TWO,
    "Prices soared.² Wages collapsed¹³.": TWO,
    "Prices soared.(1) Wages collapsed.<sup>2</sup>": TWO,
    "“Prices soared.”12 Wages collapsed.": "“Prices soared.” Wages collapsed.",
    "Prices soared,12 and wages fell.": "Prices soared, and wages fell.",
    "Prices soared.12 shops shut, see Fig.3": "Prices soared. 12 shops shut, see Fig. 3",
    "Prices soared,—wages collapsed;—we left.": "Prices soared, — wages collapsed; — we left.",
    "Prices soared,--wages collapsed;--we left.": "Prices soared, -- wages collapsed; -- we left.",
    "It soared—“wages fell”—in the U.S.,too": "It soared — “wages fell” — in the U.S., too",
    "It soared- wages fell -we left•all‒of us": "It soared - wages fell - we left • all ‒ of us",
    "Prices soared.\\nWages collapsed.": TWO,
    "It soared in the U.S.and here": "It soared in the U.S. and here",
    "Prices soared.wages collapsed.it hurt": "Prices soared. wages collapsed. it hurt",
    "PRICES SOARED.WAGES FELL IN 2020.Then": "PRICES SOARED. WAGES FELL IN 2020. Then",
    'It soared!why?he said:"no"(twice)then;yes': 'It soared! why? he said: "no" (twice) then; yes',
    "Prices soared:https://example.org/a?b,c": "Prices soared: https://example.org/a?b,c",
    "Prices soared.<br /><br />Wages collapsed.<BR>": TWO,
    "<p>Prices soared.</p><p class='a b'>Wages <b>collapsed</b>.</p>": TWO,
    "<h1>Prices soared</h1>Wages fell<br><br>We left": "Prices soared\n\nWages fell\n\nWe left",
    'Prices<br>soared and <a href="https://a.org/?x=1&amp;y" rel=me>wages</a> collapsed.': ONE,
    "<style>p {color: red}</style>Prices <!-- a note -->soared and wages collapsed.": ONE,
    "Prices&nbsp;soared and&#32;wages\u200bcollapsed.&lt;br /&gt;": ONE,
    "&quot;IT SOARED.&quot; We don&#39;t &amp;amp; won&rsquo;t": '"IT SOARED." We don\'t & won’t',
    "A caf&eacute; under\u00admined it.": "A café undermined it.",
    unicodedata.normalize("NFD", "A café. Zoë's fiancé,too"): "A café. Zoë's fiancé, too",
    "Prices [soared](https://example.org/a_(b)) and ![a chart](c.png)wages collapsed.": ONE,
    "# Prices **soared** and _wages_ ~~*collapsed*~~.": ONE,
    "> **Prices soared.** Wages `collapsed`.\n```py\nx = 1\n```": TWO,
    "Prices soared" + "!" * 20_000 + " Wages fell": "Prices soared!!! Wages fell",
}
UNCHANGED = [
    "Mr. Day's friend(s) paid $1,000.50 at 3:30 p.m., e.g. for a Ph.D. in the U.S.A.",
    "See example.com, news.bbc.co.uk/a?b=c, bit.ly/x, report.final.pdf or jo.day@mail.example.de.",
    "R&D at AT&T; 2 * 3 * 4 < 25 and x <y or z> 1, 5 m², snake_case_name, a 401(k) <sighs>",
    "well-known... isn't it?! :-) .@someone #tag and/or 1961–63 [sic] (really).",
]


@pytest.fixture(scope="module")
def tokenize():
    return make_tokenizer("en")


def reading(doc):
    """What the encoder reads in each sentence, and the words that count."""
    read = [normalise_word(word) for word in words_as_read(doc)]
    sentences = [" ".join(filter(None, read[a:b])) for a, b in sentence_bounds(doc)]
    words = [
        plain_spelling(t.text) for t, counts in zip(doc, word_mask(doc), strict=True) if counts
    ]
    return list(filter(None, sentences)), words


@pytest.mark.parametrize(("typed", "clean"), TWINS.items(), ids=lambda text: text[:30])
def test_text_reads_as_its_clean_twin(tokenize, typed, clean):
    doc = tokenize(typed)
    assert doc.text == typed
    assert reading(doc) == reading(spacy_doc(clean))


def spacy_doc(text, tokenizer=spacy.blank("en").tokenizer):  # noqa: B008
    return tokenizer(text)


@pytest.mark.parametrize("text", UNCHANGED)
def test_other_text_is_cut_as_spacy_cuts_it(tokenize, text):
    ours, theirs = ([(t.text, t.norm_) for t in cut(text)] for cut in (tokenize, spacy_doc))
    assert ours == theirs


@pytest.mark.parametrize(
    ("text", "n_sentences"),
    [
        ("Prof. Green said that the scandal, involving approx. 40 firms, rocked us.", 1),
        ("Green et al. (2019) and Day et al.\nfound it, cf. Fig. 3 and vol. 2, pp. 4-5.", 1),
        ("Sgt. Day sold figs, pears etc. to them.", 1),
        ("We ate a fig. Then we said no. They sold pears etc. We left.", 4),
        ("See Green et al.\n\nthe end", 2),
    ],
)
def test_abbreviations_do_not_end_sentences(tokenize, text, n_sentences):
    assert len(sentence_bounds(tokenize(text))) == n_sentences
    assert len(sentence_bounds(spacy_doc(text))) == n_sentences


PARTS = [*'<>[]()*_`.,;!"&# \n²\u0301\u200b😀', "&amp;", "&#32;", "&#0;", "&#1;", "&no;", "<br>"]
PARTS += ["</p>", "word", "12", "http://", "](a)", "[1]", "--", "don't", "=" * 50, "x" * 120]


@settings(max_examples=300)
@given(parts=st.lists(st.sampled_from(PARTS), max_size=12))
def test_the_text_stays_as_typed(tokenize, parts):
    text = "".join(parts)
    doc = tokenize(text)
    assert doc.text == text
    assert all(text[token.idx :].startswith(token.text) for token in doc)


@pytest.mark.parametrize("unit", ["!", "😀", "=", "_", "*", "!?", "a:", "(a", "'s", "é\u0301"])
def test_spacy_never_gets_a_long_string(tokenize, unit):
    """Its time is quadratic in a string's length."""
    lengths, by_rules = [], tokenize._by_rules
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenize, "_by_rules", lambda s: lengths.append(len(s)) or by_rules(s))
        doc = tokenize("It soared " + unit * 2_000)
    assert doc[1].text == "soared" and max(lengths) < 120


def test_sentences_take_linear_time_over_a_users_tokens(tokenize):
    def calls(n):
        doc, made = Doc(tokenize.vocab, ["a"] + ["!"] * n + ["b"]), []
        sys.setprofile(lambda *event: made.append(1))
        bounds = sentence_bounds(doc)
        sys.setprofile(None)
        assert bounds == [(0, n + 1), (n + 1, n + 2)]
        return len(made)

    assert calls(400) < 2.1 * calls(200)


def test_other_languages():
    assert reading(make_tokenizer("es")("¿Subió?<br>Sí.bajó"))[1] == ["Subió", "Sí", "bajó"]
    assert reading(make_tokenizer("zh")("物价<b>飞涨</b>"))[1] == ["物价", "飞涨"]
    with pytest.raises(AdmulError, match="'klingon'"):
        check_language("klingon")
