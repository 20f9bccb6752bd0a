"""Lining up a table's rows with its header."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy_admul.files.account import note
from spacy_admul.tables.header import Row, extent

UNCOMPUTED = (
    "a formula's value isn't stored in the file. Open the file in a spreadsheet program, save it, "
    "and try again."
)


@dataclass
class Body:
    name: str
    titles: list[str]
    """The header's cells."""
    kept: list[int]
    """The cells that make columns. The others have no title, and nothing in the first rows."""
    shortest: int
    """A line with fewer cells is broken. With 0, short lines aren't even counted."""

    def align(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The rows that hold something, each with a cell for every column or else a `problem`."""
        width = len(self.titles)
        all_kept = len(self.kept) == width
        above: list[str] = []
        n_short, first_short = 0, None
        for row in rows:
            if row.problem:
                yield row
            elif row.cells == self.titles and len(self.kept) > 1:
                note("row", "left out as a repeat of the header", self._place(row))
            elif extent(row.cells) or row.uncomputed:
                if not (all_kept and len(row.cells) == width):
                    if 0 < self.shortest <= len(row.cells) <= self.kept[-1] and not row.in_sheet:
                        n_short, first_short = n_short + 1, first_short or self._place(row)
                    row = self._fitted(row)
                if row.merged:
                    row = _continued(row, above)
                above = row.cells
                yield row
        note("row", "with fewer cells than the header, filled with blanks", first_short, n_short)

    def _fitted(self, row: Row) -> Row:
        cells = [row.cells[i] if i < len(row.cells) else "" for i in self.kept]
        n_stray = _n_filled(row.cells) - _n_filled(cells)
        # In a line of another length, a separator too many or too few may have moved the cells.
        in_place = row.in_sheet or len(row.cells) == len(self.titles)
        if not in_place and (n_stray or len(row.cells) < self.shortest):
            return row._replace(
                problem=f"{self._place(row)}: the row doesn't line up with the header (cells: "
                f"{len(row.cells)}, columns: {len(self.kept)}). Put quotation marks around a cell "
                "that holds the separator or a line break."
            )
        note("cell", "left out for having no column title", self._place(row), n_stray)
        return row._replace(
            cells=cells, merged=self._columns(row.merged), uncomputed=self._columns(row.uncomputed)
        )

    def _columns(self, cells: tuple[int, ...]) -> tuple[int, ...]:
        return cells and tuple(column for column, i in enumerate(self.kept) if i in cells)

    def _place(self, row: Row) -> str:
        return f"{self.name}, line {row.line}"


def _n_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _continued(row: Row, above: list[str]) -> Row:
    cells = [above[i] if above and i in row.merged else cell for i, cell in enumerate(row.cells)]
    return row._replace(cells=cells)
