"""Paraphrases on a Doc."""

from collections.abc import Mapping
from functools import partial

from spacy.tokens import Doc, Token

from spacy_admul.doc.user_data import keys_of, reset, stored_values

PARAPHRASES = "metaphor_paraphrases"


def register_paraphrases(prefix: str = "") -> None:
    name = prefix + PARAPHRASES
    if not Token.has_extension(name):
        # With a list as its default, spaCy would store a copy for each token that is read.
        Token.set_extension(name, getter=partial(_get, name), setter=partial(_set, name))


def write_paraphrases(doc: Doc, found: Mapping[int, list[str]], prefix: str = "") -> None:
    """Store them by token index, in place of any earlier ones."""
    reset(doc, {prefix + PARAPHRASES: []})
    for i, words in found.items():
        if words:
            _set(prefix + PARAPHRASES, doc[i], words)


def has_paraphrases(doc: Doc, prefix: str = "") -> bool:
    """Whether they were looked for, even if none was found."""
    return bool(keys_of(doc, [prefix + PARAPHRASES]))


def _get(name: str, token: Token) -> list[str]:
    # A DocBin gives lists back as tuples.
    return list(stored_values(token.doc).get(("._.", name, token.idx, None), ()))


def _set(name: str, token: Token, words: list[str]) -> None:
    stored_values(token.doc)["._.", name, token.idx, None] = list(words)
