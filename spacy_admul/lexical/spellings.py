"""Other ways to write a character: as an HTML entity, or as a letter and then its accent."""

import html.entities
import re
import unicodedata
from typing import Literal

# Text that has been through two programs is often escaped twice.
ENTITY = re.compile(
    r"&(?:amp;){0,3}(?:[A-Za-z][A-Za-z0-9]{1,7}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
)
ACCENTS = "\u0300-\u036f\u3099\u309a"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# Normalising sorts each run of accents, in quadratic time.
_NORMALISED_AT_ONCE = 1_000


def unescape(text: str) -> str:
    """Unlike `html.unescape`, it leaves "R&D" and "this&not that" alone."""
    return ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[0].rsplit(";", 2)[-2].lstrip("&") + ";"
    if name.startswith("#"):
        return html.unescape("&" + name)
    return html.entities.html5.get(name, entity[0])


def normalised(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    size = _NORMALISED_AT_ONCE
    if len(text) > size and re.search(r"[^\w\s]{100}", text):
        return "".join(normalised(text[i : i + size], form) for i in range(0, len(text), size))
    return unicodedata.normalize(form, text)


def plain_spelling(word: str) -> str:
    """The word as it looks on a page."""
    word = unescape(word)
    return word if word.isascii() else normalised(word.translate(_INVISIBLE))
