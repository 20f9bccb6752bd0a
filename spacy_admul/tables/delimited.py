"""The rows of a CSV or TSV file, whichever separator it was saved with."""

import csv
import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import IO, Any

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import BAD_BYTE, Decoding
from spacy_admul.tables.header import SAMPLE_ROWS, Row, extent, find_header, has_name

_SEPARATORS = ",;\t|"


def read_rows(
    stream: IO[bytes], name: str, separator: str, names: Collection[str], decoding: Decoding
) -> Iterator[Row]:
    """Every row, titles and empty ones too. `separator` is the one that the extension implies."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_ROW_CHARACTERS))
    size = _size(stream)
    lines = decoding.lines(stream, name)
    sample = _first_lines(lines)
    if sample and re.fullmatch(r"sep=.\s*", sample[0]):  # A hint for Excel, not a row.
        sample[0] = "\n"
    dialect = max(
        (_try_separator(sample, candidate, names) for candidate in separator + _SEPARATORS),
        key=lambda trial: trial[0],
    )[1]
    line, n_read = 1, 0
    for cells, raw in _split(chain(sample, lines), dialect, name):
        n_read += len(raw)
        problem = None
        if cells is None:
            problem = f"{name}, line {line}: a quotation mark is out of place or never closed."
        damaged = BAD_BYTE in raw
        if damaged:
            try:
                decoding.mend(raw, name, line)
                cells = [decoding.mend(cell, name) for cell in cells or ()]
            except AdmulError as error:
                problem = str(error)
        yield Row(line, cells or [], n_read / size if size else 0.0, damaged, problem)
        line += raw.count("\n")


def _size(stream: IO[bytes]) -> int:
    if not stream.seekable():
        return 0
    start = stream.tell()
    size = stream.seek(0, os.SEEK_END)
    stream.seek(start)
    return size


def _first_lines(lines: Iterator[str]) -> list[str]:
    sample, n_characters = [], 0
    for line in islice(lines, SAMPLE_ROWS):
        sample.append(line)
        n_characters += len(line)
        if n_characters > 1_000_000:
            break
    return sample


def _try_separator(
    sample: list[str], separator: str, names: Collection[str]
) -> tuple[tuple[bool, bool, float], dict[str, Any]]:
    """How good a table the separator makes of the sample, and the csv options to read it with."""
    rows = list(csv.reader(sample, delimiter=separator))
    at = find_header(rows, names) or 0
    header = rows[at] if rows else []
    widths = [len(row) for row in rows[at:] if extent(row)]
    regularity = widths.count(len(header)) / max(len(widths), 1)
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    quality = (has_name(header, names), len(header) > 1 and regularity > 0.5, regularity)
    return quality, {"delimiter": separator, "skipinitialspace": padded}


def _split(
    lines: Iterator[str], dialect: dict[str, Any], name: str
) -> Iterator[tuple[list[str] | None, str]]:
    """Each row's cells, or None if its quoting is broken, and the lines that it came from."""
    taken: list[str] = []
    put_back: deque[str] = deque()
    n_lines = n_characters = 0

    def feed() -> Iterator[str]:
        nonlocal n_characters
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            n_characters += len(line)
            if n_characters > limits.MAX_ROW_CHARACTERS:
                limits.check_row_size(n_characters, f"{name}, line {n_lines + 1}")
            yield line

    reader = csv.reader(feed(), strict=True, **dialect)
    while True:
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A stray quotation mark swallows the rows below it, so read those again.
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = csv.reader(feed(), strict=True, **dialect)
            # Most programs write TSV with no quoting: there the mark is part of the text.
            cells = taken[0].rstrip("\n").split("\t") if dialect["delimiter"] == "\t" else None
        yield cells, "".join(taken)
        n_lines += len(taken)
        n_characters = 0
        taken.clear()
