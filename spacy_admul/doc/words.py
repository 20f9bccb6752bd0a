"""Which tokens count as words."""

import re

import numpy as np
from spacy.tokens import Doc, Token

_ALPHANUMERIC = re.compile(r"[^\W_]")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,7}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_HANDLE = re.compile(r"\W?@\w")
_URL_SCHEME = re.compile(r"https?://", re.IGNORECASE)


def word_mask(doc: Doc) -> np.ndarray:
    """True for each token with a letter or digit, but for URLs, addresses, handles and entities."""
    flags = doc.to_array(["IS_ALPHA", "IS_PUNCT", "ORTH"]).reshape(-1, 3)
    mask = flags[:, 0].astype(bool)
    for i in np.flatnonzero(~(mask | flags[:, 1].astype(bool))).tolist():
        mask[i] = _is_word(doc[i])
    # The tokenizer cuts "&amp;" into "&", "amp" and ";".
    for i in np.flatnonzero(flags[:-2, 2] == doc.vocab.strings["&"]).tolist():
        for end in (i + 3, i + 4):
            if _ENTITY.fullmatch(doc[i:end].text):
                mask[i:end] = False
    return mask


def _is_word(token: Token) -> bool:
    text = token.text
    if token.like_url or token.like_email or _HANDLE.match(text) or _URL_SCHEME.search(text):
        return False
    if "&" in text:
        closer = token.doc[token.i + 1 : token.i + 2].text
        text = _ENTITY.sub("", text + ";" if closer == ";" and not token.whitespace_ else text)
    return bool(_ALPHANUMERIC.search(text))
