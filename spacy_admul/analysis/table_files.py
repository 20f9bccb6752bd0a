"""A study's tables, as files."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl

from spacy_admul.tables.table import distinct
from spacy_admul.tables.writing import FORMULA, SIGNED_NUMBER, write_table


def write_parts(path: Path, parts: Iterable[pl.DataFrame]) -> None:
    """`parts` is one frame or more, with the same columns."""
    cells = (pl.DataFrame(list(map(_as_cells, part))) for part in parts)
    first = next(cells)
    frames, suffix = chain([first], cells), path.suffix.lower()
    if suffix == ".xlsx":
        write_table(path, first.columns, chain.from_iterable(f.iter_rows() for f in frames))
        return
    # Polars adds the rows as `write_table` would, many times faster.
    write_table(path, first.columns, [])
    with path.open("ab") as file:
        for frame in frames:
            lines = pl.DataFrame(list(map(_guarded, frame))).write_csv(
                include_header=False,
                separator="\t" if suffix == ".tsv" else ",",
                line_terminator="\r\n",
            )
            file.write(lines.encode())


def with_selection(table: pl.DataFrame, words: str) -> pl.DataFrame:
    """A table of figures says so itself if it doesn't count every mark."""
    title = distinct([*table.columns, "selection"])[-1]
    return table if words == "all" else table.with_columns(pl.lit(words).alias(title))


def _as_cells(column: pl.Series) -> pl.Series:
    if column.dtype == pl.List:
        return column.cast(pl.List(pl.String)).list.join("; ")
    if column.dtype == pl.Struct:
        return column.struct.json_encode()
    return column.cast(pl.Int8) if column.dtype == pl.Boolean else column


def _guarded(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return column
    cell = pl.col("cell").cast(pl.String)
    is_formula = cell.str.contains(f"^(?:{FORMULA.pattern})")
    is_formula &= ~cell.str.contains(f"^(?:{SIGNED_NUMBER.pattern})$")
    # Polars would put an empty string in quotation marks.
    guarded = pl.when(is_formula).then("'" + cell).when(cell != "").then(cell)
    return column.to_frame("cell").select(guarded).to_series().alias(column.name)
