"""Corrected spellings on a Doc."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from spacy.tokens import Doc, Token

from spacy_admul.doc.markup import without_markup
from spacy_admul.doc.user_data import keys_of, reset, stored_values

_CORRECTIONS = "admul_corrections"


def register_corrected() -> None:
    if not Token.has_extension("corrected"):
        Token.set_extension("corrected", getter=_corrected, setter=_correct)


def write_corrections(doc: Doc, corrections: dict[int, str]) -> None:
    """Store corrections by token index, in place of any earlier ones."""
    reset(doc, {"corrected": doc[:1].text}, also=[_CORRECTIONS])
    for i, meant in corrections.items():
        _correct(doc[i], meant)


def _correct(token: Token, meant: str) -> None:
    # Keyed like an extension's value, which spaCy moves along when it joins or cuts Docs.
    data = stored_values(token.doc)
    data["._.", _CORRECTIONS, token.idx, None] = [token.text, meant]
    # `Doc.to_json` reads this, and calls no getter.
    data["._.", "corrected", token.idx, None] = meant


def _corrected(token: Token) -> str:
    text = token.text
    typed, meant = stored_values(token.doc).get(
        ("._.", _CORRECTIONS, token.idx, None), (text, text)
    )
    # The token may have been merged with its neighbours since.
    return meant + text[len(typed) :] if text.startswith(typed) else text


def words_at(docs: Sequence[Doc], rows: Sequence[int]) -> list[str]:
    """Some of `words_as_read`, by their places among the tokens of all the Docs."""
    return list(map(_corrected, _tokens_at(docs, rows)))


def lemmas_at(docs: Sequence[Doc], rows: Sequence[int]) -> list[str]:
    return [token.lemma_ for token in _tokens_at(docs, rows)]


def _tokens_at(docs: Sequence[Doc], rows: Sequence[int]) -> list[Token]:
    starts = list(accumulate(map(len, docs), initial=0))
    owners = (bisect_right(starts, row) - 1 for row in rows)
    return [docs[i][row - starts[i]] for i, row in zip(owners, rows, strict=True)]


def words_as_read(doc: Doc) -> list[str]:
    """Each token's text, corrected if `admul_spelling` has run. Markup reads as a space."""
    if doc.user_data and keys_of(doc, [_CORRECTIONS]):
        return without_markup(doc, list(map(_corrected, doc)))
    return without_markup(doc, [token.text for token in doc])
