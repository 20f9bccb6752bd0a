"""English word forms: whether a word fits the grammar of another's place."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

import lemminflect

from spacy_admul.lexical.spellings import ACCENTS

_TAGS = {
    "NOUN": ("NN", "NNS"),
    "VERB": ("VB", "VBD", "VBN", "VBG", "VBZ"),
    "ADJ": ("JJ", "JJR", "JJS"),
    "ADV": ("RB", "RBR", "RBS"),
}
OPEN_CLASSES = tuple(_TAGS)
# What a word of another class must be to stand for each: "soaring prices" are "high prices".
_STAND_INS = {
    "VBG": [("ADJ", "JJ")],
    "VBN": [("ADJ", "JJ")],
    "JJ": [("VERB", "VBG"), ("VERB", "VBN"), ("NOUN", "NN")],
    "NN": [("VERB", "VBG"), ("ADJ", "JJ")],
}
_TAKES_AN = re.compile(
    r"(?!eu|ewe|one$|once$|uni(?![mnd])|unanim|u[bcfklrstv][aeiou])[aeiou]|hour|hono|honest|heir"
)
_SHORTEST_STEM = 4
_CACHED = 2**16


@lru_cache(_CACHED)
def readings(word: str) -> dict[str, tuple[str, ...]]:
    """By word class, the lemmas that the dictionary has for a word."""
    return {pos: lemmas for pos, lemmas in lemminflect.getAllLemmas(word).items() if pos in _TAGS}


@lru_cache(_CACHED)
def lemma_of(word: str, pos: str) -> str:
    """In that class if it can be, and else in any."""
    known = readings(word)
    if not known and word.isalpha():
        known = lemminflect.getAllLemmasOOV(word, pos)
    return (known.get(pos) or next(iter(known.values()), None) or (word,))[0]


def lemmas_of(word: str) -> set[str]:
    return {word}.union(*readings(word).values())


@lru_cache(_CACHED)
def tags_of(word: str, pos: str) -> tuple[str, ...]:
    """The Penn tags that a word may have in that class. Empty if it isn't of the class."""
    known = readings(word)
    lemmas = known.get(pos, ()) if known else (lemma_of(word, pos),)
    return tuple(
        tag
        for tag in _TAGS[pos]
        if any(word in lemminflect.getInflection(lemma, tag) for lemma in lemmas)
    )


def has_form(word: str, pos: str, tag: str | None) -> bool:
    """Whether it can stand where a word with that tag does."""
    tags = tags_of(word, pos)
    if tag is None or tags:
        return tag is None or tag in tags
    return any(form in tags_of(word, other) for other, form in _STAND_INS.get(tag, ()))


def follows(previous: str, word: str) -> bool:
    """Whether the word may come after this one, which matters for "a" and "an"."""
    article = previous.strip().lower()
    return article not in ("a", "an") or (article == "an") == bool(_TAKES_AN.match(word))


def is_own_form(word: str, other: str, *, related: bool) -> bool:
    """An inflection, a part, another spelling or, if they are `related` in sense, a derivative."""
    for one in lemmas_of(re.sub(f"[{ACCENTS}]", "", unicodedata.normalize("NFD", word))):
        for two in lemmas_of(other):
            short, long = sorted((one, two), key=len)
            is_part = long.startswith(short) or long.endswith(short)
            if one == two or (is_part and len(short) >= _SHORTEST_STEM):
                return True
            if one[:2] == two[:2] and SequenceMatcher(None, one, two).ratio() > (
                0.65 if related else 0.85
            ):
                return True
    return False


def with_capitals(word: str, model: str) -> str:
    if model.isupper():
        return word.upper()
    return word.capitalize() if model[:1].isupper() else word
