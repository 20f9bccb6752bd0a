"""Which tokens count as words."""

import re

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc, Token

from spacy_admul.doc.markup import is_markup
from spacy_admul.doc.remembering import once_if_settled
from spacy_admul.lexical.spellings import ENTITY, unescape

_ALPHANUMERIC = re.compile(r"[^\W_]")
_AMPERSAND = get_string_id("&")
_HANDLE = re.compile(r"\W?@\w")
_URL_SCHEME = re.compile(r"https?://", re.IGNORECASE)


@once_if_settled
def word_mask(doc: Doc) -> np.ndarray:
    """True for each token with a letter or digit, but for URLs, addresses, handles and markup."""
    flags = doc.to_array(["IS_ALPHA", "IS_PUNCT", "ORTH", "NORM"]).reshape(-1, 4)
    mask = flags[:, 0].astype(bool)
    for i in np.flatnonzero(~(flags[:, :2].any(1) | is_markup(flags[:, 3]))).tolist():
        mask[i] = _is_word(doc[i])
    # spaCy's own tokeniser cuts "&amp;" into "&", "amp" and ";".
    for i in np.flatnonzero(flags[:-2, 2] == _AMPERSAND).tolist():
        for end in (i + 3, i + 4):
            if ENTITY.fullmatch(doc[i:end].text):
                mask[i:end] = False
    return mask


def _is_word(token: Token) -> bool:
    text = token.text
    if token.like_url or token.like_email or _HANDLE.match(text) or _URL_SCHEME.search(text):
        return False
    if "&" in text:
        closer = token.doc[token.i + 1 : token.i + 2].text
        text = unescape(text + ";" if closer == ";" and not token.whitespace_ else text)
    return bool(_ALPHANUMERIC.search(text))
