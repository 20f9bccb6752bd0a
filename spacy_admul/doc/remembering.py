"""Working out a Doc's words and sentences once, where its owner knows that they won't change."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

Found = TypeVar("Found")

_known: WeakKeyDictionary[Doc, dict[object, object]] = WeakKeyDictionary()


def settle(doc: Doc) -> None:
    """Promise that the Doc's tokens and sentence starts stay as they are."""
    _known[doc] = {}


def once_if_settled(find: Callable[[Doc], Found]) -> Callable[[Doc], Found]:
    @wraps(find)
    def remembering(doc: Doc) -> Found:
        known = _known.get(doc)
        if known is None:
            return find(doc)
        if find not in known:
            known[find] = find(doc)
        return cast(Found, known[find])

    return remembering
