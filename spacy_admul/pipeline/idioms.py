"""The `admul_idioms` component."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import Doc, Span

from spacy_admul.doc.respelling import words_as_read
from spacy_admul.doc.spans import by_characters
from spacy_admul.lexical.idiom_matcher import IdiomMatcher
from spacy_admul.reading.idiom_list import find_slide, read_lexicon

_FILE = "idioms.json"


class IdiomFinder:
    """Marks the stretches of a text that have the form of a listed idiom, whatever they mean."""

    def __init__(self, lexicon: str | None, spans_key: str) -> None:
        self.lexicon = lexicon
        self.spans_key = spans_key

    # Read at first use: a saved pipeline brings its own list, and the file may be gone.
    @cached_property
    def idioms(self) -> list[str]:
        return read_lexicon(Path(self.lexicon) if self.lexicon else find_slide())

    @cached_property
    def _matcher(self) -> IdiomMatcher:
        return IdiomMatcher(self.idioms)

    def __call__(self, doc: Doc) -> Doc:
        matches = self._matcher(words_as_read(doc))
        spans = [Span(doc, m.start, m.end, m.kind, span_id=m.idiom) for m in matches]
        doc.spans[self.spans_key] = by_characters(doc, self.spans_key, spans)
        return doc

    def __getstate__(self) -> dict[str, Any]:
        return {"lexicon": self.lexicon, "spans_key": self.spans_key, "idioms": self.idioms}

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return srsly.json_dumps(self.idioms).encode()

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> IdiomFinder:
        self.idioms = srsly.json_loads(data)  # type: ignore[assignment]
        vars(self).pop("_matcher", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> IdiomFinder:
        return self.from_bytes(Path(path, _FILE).read_bytes())
