"""One look for corpus text and raw text, whatever the quotes, dashes and capitals."""

import re
from collections.abc import Sequence

from spacy_admul.lexical.scripts import is_turkic, lower_case
from spacy_admul.lexical.spellings import normalised

_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´`", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑–−", "-")
    | dict.fromkeys("—―", "--")
)
_QUOTES = frozenset(["'", "''"])
# Corpora keep "laid-back" whole and spaCy splits it. Angle brackets are set apart so that
# "</s>" can't be read as the encoder's own marker.
_JOINERS = re.compile(r"(-+|[/<>])")
_URL = re.compile(r"https?://|www\.", re.IGNORECASE)
_LONGEST_ACRONYM = 4
# In Arabic and Indic scripts, zero-width joiners are part of the spelling.
_SPELT_WITH_JOINERS = re.compile("[\u0600-\u0dff]")
_SMALL_WORD = re.compile("an?|and|as|at|but|by|for|from|in|into|n?or|of|on|the|to|with")
_FEWEST_TITLE_WORDS = 4


def normalise_word(word: str) -> str:
    """What the encoder reads for a token; empty for white space and links."""
    if _URL.match(word):
        return ""
    if not word.isascii() or not word.isprintable():
        word = normalised(word.translate(_MARKS), "NFKC")
        kept = "\u200c\u200d" if _SPELT_WITH_JOINERS.search(word) else ""
        word = "".join(c for c in word if c.isprintable() or c.isspace() or c in kept)
    word = word.replace("`", "'")
    if word in _QUOTES:
        return '"'
    if len(word) > _LONGEST_ACRONYM and word.isupper():
        word = lower_case(word)
    return " ".join(_JOINERS.sub(r" \1 ", word).split())


def normalise_case(words: Sequence[str], *, english: bool = True) -> Sequence[str]:
    """Lower the case of a sentence in CAPITALS or Title Case, whose capitals carry no meaning."""
    n_lower = sum(map(str.islower, words))
    if 2 * n_lower > len(words):
        return words
    n_capitalised = sum(word[:1].isupper() for word in words)
    shouted = not n_lower and any(word.isupper() and len(word) > 1 for word in words)
    # The first capital is ordinary, and Title Case leaves the small words alone.
    titled = n_capitalised - 1 > 1.5 * n_lower
    if not english:
        # German gives every noun a capital, and a script without case is not shouting.
        plain = [word for word in words if word[:1].isalpha() and not word[0].isupper()]
        shouted = shouted and not plain
        titled &= n_capitalised >= _FEWEST_TITLE_WORDS and all(map(_SMALL_WORD.fullmatch, plain))
    if not (shouted or titled):
        return words
    turkic = not english and is_turkic("".join(words))
    return [lower_case(word, turkic=turkic) for word in words]
