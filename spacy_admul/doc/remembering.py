"""Working out a Doc's words and sentences once, where its owner knows that they won't change."""

from collections.abc import Callable
from functools import wraps
from typing import cast
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from spacy_admul.lexical.language import ANY_LANGUAGE

_known: WeakKeyDictionary[Doc, dict[object, object]] = WeakKeyDictionary()


def settle(doc: Doc, lang: str) -> None:
    """Promise that the Doc's tokens and sentence starts stay as they are, and name its language."""
    _known[doc] = {"lang": lang}


def language_of(doc: Doc) -> str:
    """Where it isn't known, the code for any language."""
    return cast(str, _known.get(doc, {}).get("lang") or doc.lang_ or ANY_LANGUAGE)


def once_if_settled[Found](find: Callable[[Doc], Found]) -> Callable[[Doc], Found]:
    @wraps(find)
    def remembering(doc: Doc) -> Found:
        known = _known.get(doc)
        if known is None:
            return find(doc)
        if find not in known:
            known[find] = find(doc)
        return cast(Found, known[find])

    return remembering
