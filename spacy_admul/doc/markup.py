"""Tokens that are no part of the prose, such as tags. Their NORM is the white space they stand for.

Only our own tokeniser makes them.
"""

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from spacy_admul.lexical.spellings import unescape

GAP, PARAGRAPH_END = " ", "\n\n"
GAP_NORM, PARAGRAPH_END_NORM = get_string_id(GAP), get_string_id(PARAGRAPH_END)
_SPACES = {GAP_NORM: GAP, PARAGRAPH_END_NORM: PARAGRAPH_END}


def is_markup(norms: np.ndarray) -> np.ndarray:
    return (norms == GAP_NORM) | (norms == PARAGRAPH_END_NORM)


def without_markup(doc: Doc, words: list[str]) -> list[str]:
    """`words`, one for each token, with markup as white space and entities as characters."""
    return [
        _SPACES.get(norm) or (unescape(word) if "&" in word else word)
        for word, norm in zip(words, doc.to_array("NORM").tolist(), strict=True)
    ]
