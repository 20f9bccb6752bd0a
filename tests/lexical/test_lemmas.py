import pytest

from spacy_admul.lexical.lemmas import lemmatize


@pytest.mark.parametrize(
    ("word", "pos", "lang", "lemma"),
    [
        ("Rose", "VERB", "en", "rise"),
        ("rose", "NOUN", "en", "rose"),
        ("drowning", "VERB", "en", "drown"),
        ("Into", "ADP", "en", "into"),
        ("Bush", "PROPN", "en", "Bush"),
        ("soared", "", "en", "soar"),
        ("subieron", "VERB", "es", "subir"),
        ("Words", "", "xx", "words"),
        ("Fluten", "NOUN", "de", "Flut"),
        ("cijene", "NOUN", "hr", "cijena"),
        ("Ahogados", "VERB", "xx", "ahogados"),
        ("IŞIK", "NOUN", "az", "ışık"),
    ],
)
def test_lemmas(word, pos, lang, lemma):
    assert lemmatize(word, pos, lang) == lemma
