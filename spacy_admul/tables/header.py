"""Rows of cells, and which of them is the header."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from spacy_admul.tables.surveys import extra_header_rows

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_ROWS_COMPARED = 20
_LETTER = re.compile(r"[^\W\d_]")

Grid = Sequence[Sequence[str]]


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
    in_sheet: bool = False
    """Whether it comes from a workbook, where a cell can't slip into another column."""
    merged: tuple[int, ...] = ()
    """The cells that are merged with the cell above them."""
    uncomputed: tuple[int, ...] = ()
    """The cells that are blank because their formula has no stored value."""


def column_key(name: str) -> str:
    """The form in which column names are compared."""
    return "_".join(unicodedata.normalize("NFC", name).casefold().replace("-", " ").split())


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that holds something."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def has_name(cells: Iterable[str], names: Collection[str]) -> bool:
    return not {column_key(name) for name in names}.isdisjoint(map(column_key, cells))


def find_header(rows: Grid, names: Collection[str]) -> int | None:
    """The index of the header among a table's first rows, below any title. None if all are empty.

    `names` are column names that the header is likely to have, the likeliest first. A title may
    have one too, and so may a row of data: a column "type" can say "speech".
    """
    widths = [extent(row) for row in rows]
    filled = [i for i, width in enumerate(widths) if width]
    if not filled:
        return None
    top = filled[:_MAX_TITLE_ROWS]
    if (survey := next((i for i in top if _heads_a_survey(rows, i)), None)) is not None:
        return survey
    counts = Counter(widths[i] for i in filled)
    usual = max(counts, key=lambda width: (counts[width], width))
    named = [i for i in top if has_name(rows[i], names)]
    # These fill too much of the table's width to be taken for titles without more ado.
    broad = [i for i in top if sum(map(bool, rows[i])) > max(1, usual / 2)]

    def is_below_header(i: int) -> bool:
        if not any(above < i for above in (*named, *broad)):
            return False
        likeness = _likeness_to_data(rows, i)
        block = takewhile(widths.__getitem__, reversed(range(i)))
        return likeness > 0 or (likeness == 0 and any(above in broad for above in block))

    def fitness(i: int) -> tuple[int, int]:
        ranks = (rank for rank, name in enumerate(names) if has_name(rows[i], [name]))
        return min(widths[i], usual), -next(ranks) if widths[i] == 1 else 0

    if candidates := [i for i in named if not is_below_header(i)]:
        return max(candidates, key=fitness)
    at = next(i for i in filled if widths[i] >= usual)
    # The header is narrower than its data if the last column has no title.
    while at - 1 in broad and is_below_header(at) and _likeness_to_data(rows, at) > 0:
        at -= 1
    return at


def is_data(rows: Grid, at: int, names: Collection[str]) -> bool:
    """Whether the row has one of `names` only as a value, which its column goes on to repeat."""
    columns = [i for i, cell in enumerate(rows[at]) if has_name([cell], names)]
    repeated = (rows[at][i] in _cells_below(rows, at, i) for i in columns)
    return bool(columns) and all(repeated) and _likeness_to_data(rows, at) > 1


def _heads_a_survey(rows: Grid, at: int) -> bool:
    """A title that is followed by one row and the import ids doesn't."""
    extra = extra_header_rows(rows[at : at + 6], 0)
    return bool(extra) and extent(rows[at]) >= extent(rows[at + extra[0]])


def _likeness_to_data(rows: Grid, at: int) -> int:
    """The cells that are like those below them, less those that are like a title above them."""
    likeness = 0
    for column, cell in enumerate(rows[at]):
        below = _cells_below(rows, at, column)
        if not (cell.strip() and below):
            continue
        kind, (usual_kind, _) = _kind(cell), Counter(map(_kind, below)).most_common(1)[0]
        if cell in below or kind == usual_kind != "label":
            likeness += 1
        elif kind == "label" != usual_kind:
            likeness -= 1
    return likeness


def _cells_below(rows: Grid, at: int, column: int) -> list[str]:
    # Files that were joined end to end repeat their header.
    below = (row for row in rows[at + 1 : at + 1 + _ROWS_COMPARED] if row != rows[at])
    return [row[column] for row in below if column < len(row) and row[column].strip()]


def _kind(cell: str) -> str:
    if not _LETTER.search(cell):
        return "number"
    n_words = len(cell.split(maxsplit=6))
    return "prose" if n_words > 6 or (n_words > 1 and cell.rstrip()[-1] in ".!") else "label"
