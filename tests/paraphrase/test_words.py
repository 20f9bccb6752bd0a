import pytest

from spacy_admul.paraphrase import forms
from spacy_admul.paraphrase.candidates import DATA, WORDNET_FILE
from spacy_admul.paraphrase.opposites import Opposites
from spacy_admul.paraphrase.thesaurus import Thesaurus

# A word, its opposites, and words that may stand for it.
CASES = [
    ("soared", "fell plunged dropped declined slumped sank decreased", "rose increased jumped"),
    ("nosedived", "rose rallied soared", "fell dropped"),
    ("skyrocketing", "falling shrinking low", "rising high"),
    ("evaporated", "grew increased appeared", "disappeared faded"),
    ("surge", "drop decline fall", "rise increase"),
    ("crushing", "helping saving", "hurting destroying"),
    ("slammed", "praised defended", "criticized attacked"),
    ("icy", "warm friendly", "hostile cold"),
    ("bleak", "bright hopeful good", "grim bad"),
    ("scalding", "cold freezing", "hot"),
    ("supporter", "opponent enemy", "advocate"),
    ("filthy", "clean", "dirty"),
    ("embrace", "reject oppose", "accept adopt"),
    ("grounded", "ungrounded", "based"),
    ("overrated", "underrated", "exaggerated"),
    ("fruitful", "fruitless", "productive"),
]


@pytest.fixture(scope="module")
def opposed():
    thesaurus = Thesaurus(DATA / WORDNET_FILE)
    opposites = Opposites(thesaurus, DATA / "scales.txt")

    def find(word, *others):
        flags = opposites.among([word, *others], thesaurus.senses([word, *others]))[0, 1:]
        return [other for other, flag in zip(others, flags, strict=True) if flag]

    return find


@pytest.mark.parametrize(("word", "opposites", "alike"), CASES)
def test_opposites(opposed, word, opposites, alike):
    assert opposed(word, *opposites.split(), *alike.split()) == opposites.split()


def test_own_forms():
    own = [("sank", "sinking"), ("skyrocket", "rocket"), ("colour", "color"), ("icy", "ice")]
    assert all(forms.is_own_form(*pair, related=True) for pair in own)
    assert forms.is_own_form("naïve", "naive", related=False)
    assert not forms.is_own_form("soared", "surged", related=True)


def test_articles():
    words = ["hour", "unusual", "idea", "honest", "union", "useful", "house", "unimportant"]
    after_an = ["hour", "unusual", "idea", "honest", "unimportant"]
    assert [word for word in words if forms.follows(" An", word)] == after_an
    assert [word for word in words if not forms.follows("a", word)] == after_an
