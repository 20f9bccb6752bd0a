"""One look for corpus text and raw text, whatever the quotes, dashes and capitals."""

import re
from collections.abc import Sequence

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


def normalise_word(word: str) -> str:
    """What the encoder reads for a token; empty for white space and links."""
    if _URL.match(word):
        return ""
    if not word.isascii() or not word.isprintable():
        word = normalised(word.translate(_MARKS), "NFKC")
        word = "".join(char for char in word if char.isprintable() or char.isspace())
    word = word.replace("`", "'")
    if word in _QUOTES:
        return '"'
    if len(word) > _LONGEST_ACRONYM and word.isupper():
        word = word.lower()
    return " ".join(_JOINERS.sub(r" \1 ", word).split())


def normalise_case(words: Sequence[str]) -> Sequence[str]:
    """Lower the case of a sentence in CAPITALS or Title Case, whose capitals carry no meaning."""
    n_lower = sum(map(str.islower, words))
    if 2 * n_lower > len(words):
        return words
    n_capitalised = sum(word[:1].isupper() for word in words)
    shouted = not n_lower and any(word.isupper() and len(word) > 1 for word in words)
    # The first capital is ordinary, and Title Case leaves the small words alone.
    if shouted or n_capitalised - 1 > 1.5 * n_lower:
        return [word.lower() for word in words]
    return words
