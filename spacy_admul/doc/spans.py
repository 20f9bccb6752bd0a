"""Span groups that stay right when a later pipe merges or splits tokens.

spaCy's own keep their token numbers, and so come to name other words.
"""

import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup


class FollowingSpans(SpanGroup):
    """If the number of tokens has changed when it is read, `find` gives the spans anew."""

    def __init__(
        self, doc: Doc, name: str, spans: list[Span], find: Callable[[Doc], list[Span]]
    ) -> None:
        super().__init__(doc, name=name, spans=spans)
        self._weak_doc, self._n_tokens, self._find = weakref.ref(doc), len(doc), find

    def _catch_up(self) -> None:
        # In `len(nlp(text).spans[key])` the Doc is already gone.
        doc = self._weak_doc()
        if doc is not None and len(doc) != self._n_tokens:
            self._n_tokens = len(doc)
            found = SpanGroup(doc, name=self.name, attrs=self.attrs, spans=self._find(doc))  # type: ignore[attr-defined]
            self.from_bytes(found.to_bytes())

    def __len__(self) -> int:
        self._catch_up()
        return super().__len__()

    def __getitem__(self, i: int) -> Span:
        self._catch_up()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        self._catch_up()
        return super().__iter__()

    def to_bytes(self) -> Any:
        self._catch_up()
        return super().to_bytes()


def by_characters(doc: Doc, name: str, spans: list[Span]) -> FollowingSpans:
    """Each span keeps its characters, and grows to whole tokens."""
    places = [(span.start_char, span.end_char, span.label_, span.id_) for span in spans]

    def find(doc: Doc) -> list[Span]:
        return [
            doc.char_span(start, end, label, alignment_mode="expand", span_id=entry)  # type: ignore[misc]
            for start, end, label, entry in places
        ]

    return FollowingSpans(doc, name, spans, find)


def runs(mask: np.ndarray) -> Iterator[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)
