"""Rows of cells, before and after their header is known."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30


class Row(NamedTuple):
    line: int
    """Where the row starts: a line of the file, or a row of the sheet."""
    cells: list[str]
    progress: float = 0.0
    """Roughly how much of the file has been read, from 0 to 1."""
    repaired: bool = False
    """Whether bad bytes were replaced."""
    problem: str | None = None
    """Why the row is broken, with its file and line."""


def column_key(name: str) -> str:
    """The form in which column names are compared."""
    return "_".join(name.casefold().replace("-", " ").split())


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that holds something."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def has_name(cells: Sequence[str], names: Collection[str]) -> bool:
    return not {column_key(name) for name in names}.isdisjoint(map(column_key, cells))


def find_header(rows: Sequence[Sequence[str]], names: Collection[str]) -> int | None:
    """The index of the header among a table's first rows, below any title. None if all are empty.

    `names` are column names that the header is likely to have.
    """
    widths = [extent(row) for row in rows]
    filled = [i for i, width in enumerate(widths) if width]
    if not filled:
        return None
    named = [i for i in filled[:_MAX_TITLE_ROWS] if has_name(rows[i], names)]
    if named:
        best = max(named, key=widths.__getitem__)
        # A data cell may say "tweet" too, but then a row as wide stands right above it.
        stands_out = max(widths[:best], default=0) < widths[best] or not widths[best - 1]
        if stands_out or max(widths) == 1:
            return best
        if named[0] == filled[0]:
            return named[0]
    counts = Counter(widths[i] for i in filled)
    usual = max(counts, key=lambda width: (counts[width], width))
    return next(i for i in filled if widths[i] >= usual)
