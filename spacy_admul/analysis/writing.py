"""A study's tables, as files."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl
import polars.selectors as cs

from spacy_admul.tables.table import distinct
from spacy_admul.tables.writing import write_table


def write_parts(path: Path, parts: Iterable[pl.DataFrame]) -> None:
    """`parts` is one frame or more, with the same columns."""
    frames = map(_as_cells, parts)
    first = next(frames)
    rows = chain.from_iterable(frame.iter_rows() for frame in chain([first], frames))
    write_table(path, first.columns, rows)


def with_selection(table: pl.DataFrame, words: str) -> pl.DataFrame:
    """A table of figures says so itself if it doesn't count every mark."""
    title = distinct([*table.columns, "selection"])[-1]
    return table if words == "all" else table.with_columns(pl.lit(words).alias(title))


def _as_cells(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(
        cs.boolean().cast(pl.Int8),
        cs.list().cast(pl.List(pl.String)).list.join("; "),
        cs.struct().struct.json_encode(),
    )
