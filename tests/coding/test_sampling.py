import pytest

from spacy_admul.coding.sampling import draw_sentences
from spacy_admul.errors import AdmulError


def record(id_, text, *marks):
    metaphors = [{"start": text.index(m), "end": text.index(m) + len(m)} for m in marks]
    return {"id": id_, "text": text, "metaphors": metaphors, "meta": {"year": "1961"}}


def test_only_words_get_the_models_labels():
    text = "🔥 Prices\nsoared &amp; @shop https://example.org shut. !!!\n\n…\n\nAll calm."
    drawn = draw_sentences([record("a", text, "soared"), record("b", "")], 10, 1)
    labelled = [
        [(word, label) for word, label in zip(s.words, s.labels, strict=True) if label is not None]
        for s in drawn
    ]
    assert sorted(labelled) == [
        [("All", 0), ("calm", 0)],
        [("Prices", 0), ("soared", 1), ("shut", 0)],
    ]
    assert drawn[0].meta == {"id": "a", "meta": {"year": "1961"}}


def test_every_sentence_is_as_likely_and_the_seed_fixes_the_draw():
    book = " ".join(f"Page {n} ends here." for n in range(500))
    records = [record("book", book), *(record("post", f"Post {n}", "Post") for n in range(500))]
    drawn = draw_sentences(iter(records), 200, 1)
    assert len({tuple(s.words) for s in drawn}) == 200
    assert 80 < sum(s.meta["id"] == "book" for s in drawn) < 120
    assert draw_sentences(records, 20, 1) == drawn[:20] != draw_sentences(records, 20, 2)


def test_unknown_language():
    with pytest.raises(AdmulError, match="'elvish'"):
        draw_sentences([], 1, 1, "elvish")


def test_the_records_own_sentences_and_language_are_used():
    text = "Titre\nL'économie s'envole"
    french = record("a", text, "envole") | {"lang": "fr", "sentences": [[0, 5, 0], [6, 25, 4]]}
    (sentence,) = draw_sentences([french], 5, 1)
    assert (sentence.words, sentence.labels) == (["L'", "économie", "s'", "envole"], [0, 0, 0, 1])
    assert draw_sentences([french], 5, 1, exclude=["L'économie s' envole"]) == []


def test_words_are_cut_as_predict_cuts_them():
    text = 'Prices <a href="x y">soared</a>[12] and—collapsed'
    (sentence,) = draw_sentences([record("a", text, "soared", "collapsed")], 5, 1)
    pairs = zip(sentence.words, sentence.labels, strict=True)
    labelled = {word: label for word, label in pairs if label is not None}
    assert labelled == {"Prices": 0, "soared": 1, "and": 0, "collapsed": 1}
    assert " ".join(sentence.words).split() == sentence.words
