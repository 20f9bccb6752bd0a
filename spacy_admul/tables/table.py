"""CSV, TSV and Excel tables as people save them: a header, and rows of strings."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping, note
from spacy_admul.files.decoding import UTF8, Decoding
from spacy_admul.tables import delimited, surveys
from spacy_admul.tables.body import UNCOMPUTED, Body
from spacy_admul.tables.header import SAMPLE_ROWS, Row, column_key, extent, find_header, is_data

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


@dataclass
class Table:
    header: list[str]
    """Column names, stripped and distinct."""
    rows: Iterator[Row]
    """The rows below the header that aren't empty, each with a cell for every column."""


def read_table(
    path: Path, names: Collection[str] = (), *, decoding: Decoding = UTF8, sheet: str | None = None
) -> Table:
    """Stream a table, stopping at a broken row.

    `names` are column names that the header is likely to have; they help to tell it from a title.
    """
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise AdmulError(f"{path} should be a table: one of {', '.join(TABLE_SUFFIXES)}.")

    def rows() -> Iterator[Row]:
        with path.open("rb") as stream:
            yield from read_grid(stream, str(path), suffix, names, decoding, sheet)

    def checked(row: Row) -> Row:
        if row.repaired:
            note("row", "with bad bytes replaced", f"{path}, line {row.line}")
        return _whole(row, str(path))

    table = to_table(rows(), str(path), names)
    return Table(table.header, map(checked, table.rows))


def peek_header(
    path: Path, names: Collection[str], decoding: Decoding, sheet: str | None
) -> list[str]:
    """The header, or nothing if the file isn't a table. Reading it will tell of any fault."""
    lenient = Decoding(decoding.encoding, replace=True)
    try:
        with keeping():
            return read_table(path, names, decoding=lenient, sheet=sheet).header
    except AdmulError:
        return []


def read_grid(
    stream: IO[bytes],
    name: str,
    suffix: str,
    names: Collection[str],
    decoding: Decoding,
    sheet: str | None,
    size: int = 0,
) -> Iterator[Row]:
    """Every row, titles and empty ones too. `size`, in bytes, serves only to report progress."""
    if suffix == ".xlsx":
        from spacy_admul.tables import workbook

        return workbook.read_rows(stream, name, sheet, names)
    separator = "\t" if suffix == ".tsv" else ","
    return delimited.read_rows(stream, name, separator, names, decoding, size)


def to_table(
    rows: Iterator[Row], name: str, names: Collection[str], *, ragged: bool = True
) -> Table:
    """Find the header. Broken rows are passed on, with their `problem` set.

    Unless `ragged`, a short line is counted, or is broken if it lacks a column among `names`.
    """
    sample = list(islice(rows, SAMPLE_ROWS))
    at, first = _header_and_first_row(sample, name, names)
    titles, below = sample[at].cells, sample[first:]
    if sample[at].in_sheet:
        # A sheet's rows end at their last filled cell, the header's too.
        titles = titles + [""] * (max(extent(row.cells) for row in sample[at:]) - len(titles))
    kept = [
        i
        for i, title in enumerate(titles)
        if title.strip() or any("".join(row.cells[i : i + 1]).strip() for row in below)
    ]
    header = distinct(titles[i].strip() or f"column {i + 1}" for i in kept)
    keys = {column_key(wanted) for wanted in names}
    needed = [i + 1 for i, title in enumerate(titles) if column_key(title) in keys and not ragged]
    body = Body(name, titles, kept, shortest=max(needed, default=0))
    return Table(header, body.align(chain(below, rows)))


def _header_and_first_row(sample: list[Row], name: str, names: Collection[str]) -> tuple[int, int]:
    grid = [row.cells for row in sample]
    at = find_header(grid, names)
    for row in sample if at is None else sample[: at + 1]:
        if row.problem:
            raise AdmulError(row.problem)
    if at is None:
        raise AdmulError(f"{name} is empty: a table needs a header row.")
    place = f"{name}, line {_whole(sample[at], name).line}"
    if is_data(grid, at, names):
        raise AdmulError(
            f"{place} looks like data, and no header stands above it. Add a first row that names "
            "the columns."
        )
    titles = [row for row in sample[:at] if extent(row.cells)]
    if titles:
        note("row", "passed over above the header", f"{name}, line {titles[0].line}", len(titles))
    extra = surveys.extra_header_rows(grid, at)
    note("row", "passed over as part of a survey's header", name, len(extra))
    return at, max(extra, default=at) + 1


def _whole(row: Row, name: str) -> Row:
    if row.problem:
        raise AdmulError(row.problem)
    if row.uncomputed:
        raise AdmulError(f"{name}, line {row.line}: {UNCOMPUTED}")
    return row


def find_column(
    header: Sequence[str],
    usual: Sequence[str],
    *,
    name: str,
    role: str,
    chosen: str | None = None,
    option: str | None = None,
    required: bool = True,
) -> int | None:
    """The index of the column that the user has `chosen`, or else of the one with a `usual` name.

    Case and surrounding spaces don't count. The first usual name wins over the others, and two of
    the others are ambiguous. Messages give the file's `name`, the column's `role`, such as "text",
    and the `option` that chooses it.
    """
    keys = [column_key(column) for column in header]
    if chosen in header:
        return header.index(chosen)
    for wanted in [[chosen]] if chosen is not None else [usual[:1], usual[1:]]:
        wanted_keys = set(map(column_key, wanted))
        found = [i for i, key in enumerate(keys) if key in wanted_keys]
        if found:
            break
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"the {role} column could be " + " or ".join(repr(header[i]) for i in found)
    elif chosen is not None:
        problem = f"there is no column {chosen!r}"
    elif required:
        problem = f"found no {role} column, such as {usual[0]!r}"
    else:
        return None
    advice = f" Choose one with {option}." if option else ""
    raise AdmulError(f"{name}: {problem}. The columns are {', '.join(map(repr, header))}.{advice}")


def distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats of a name, so that no column hides another."""
    seen: dict[str, None] = {}
    for name in names:
        unique, count = name, 1
        while unique in seen:
            count += 1
            unique = f"{name} ({count})"
        seen[unique] = None
    return list(seen)
