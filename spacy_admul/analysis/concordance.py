"""The concordance: a table with one row for each metaphor, in its context."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy_admul.files.values import as_text
from spacy_admul.records.record import Record
from spacy_admul.tables.header import column_key
from spacy_admul.tables.table import distinct
from spacy_admul.tables.writing import CellValue, write_table

CONTEXT_CHARACTERS = 200
_DETAILS = ("lemma", "pos", "score", "novelty", "start", "end")
_COLUMNS = ("id", "left_context", "word", "right_context", *_DETAILS)


def write_concordance(records: Iterable[Record], path: Path) -> None:
    """`records` is read twice: first to find the columns of `meta`."""
    names = list({name: None for record in records for name in record["meta"]})
    titles = (f"meta_{name}" if column_key(name) in _COLUMNS else name for name in names)
    write_table(path, distinct([*_COLUMNS, *titles]), _rows(records, names))


def _rows(records: Iterable[Record], names: list[str]) -> Iterator[list[CellValue]]:
    for record in records:
        meta = [_cell(record["meta"].get(name)) for name in names]
        for metaphor in record["metaphors"]:
            left, right = _contexts(record["text"], metaphor)
            details = [metaphor[key] for key in _DETAILS]
            yield [record["id"], left, metaphor["text"], right, *details, *meta]


def _contexts(text: str, metaphor: dict[str, Any]) -> tuple[str, str]:
    """The sentence on each side. Where it goes on beyond the window, an ellipsis says so."""
    start, end, (first, last) = metaphor["start"], metaphor["end"], metaphor["sentence"]
    left = text[max(first, start - CONTEXT_CHARACTERS) : start].split()
    right = text[end : min(last, end + CONTEXT_CHARACTERS)].split()
    if start - first > CONTEXT_CHARACTERS:
        left[:1] = ["…"]
    if last - end > CONTEXT_CHARACTERS:
        right[-1:] = ["…"]
    return " ".join(left), " ".join(right)


def _cell(value: Any) -> CellValue:
    # Excel keeps 15 digits, and would round a tweet's id.
    return value if type(value) in (int, float) and abs(value) < 1e15 else as_text(value)
