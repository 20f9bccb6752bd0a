"""What a word's letters tell of how its language is written."""

import re

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han. Korean has spaces.
UNSPACED_LETTERS = (
    "\u0e01-\u0e3a\u0e40-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u312f"
    "\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_WIDE_PUNCTUATION = "\u3001-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff1f\uff61-\uff65"
# In such a script no space ends a link, so its letters do, unless they are a part of the path.
# Python and Polars read the pattern alike.
LINK = (
    r"(?:https?://|www\.)"
    rf"(?:[/=#][{UNSPACED_LETTERS}]+|[^\s{UNSPACED_LETTERS}{_WIDE_PUNCTUATION}])+"
)
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")
# No other language has these with a dotless i.
_TURKIC = re.compile("[İıĞğ]")


def has_unspaced_script(text: str) -> bool:
    """Whether any of it is in a script that puts no spaces between words."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def is_turkic(text: str) -> bool:
    return not text.isascii() and _TURKIC.search(text) is not None


def lower_case(word: str, *, turkic: bool | None = None) -> str:
    """`str.lower` gives "İ" a second dot, and a Turkish "I" one that it lacks."""
    if is_turkic(word) if turkic is None else turkic:
        word = word.replace("İ", "i").replace("I", "ı")
    return word.lower()
