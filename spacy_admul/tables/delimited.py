"""The rows of a CSV or TSV file, whichever separator it was saved with."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import BAD_BYTE, Decoding
from spacy_admul.tables.header import SAMPLE_ROWS, Row, extent, find_header, has_name

_SEPARATORS = ",;\t|"
_RARE_SEPARATORS = "~^:\x01\x1f"
_EXCELS_HINT = re.compile(r'"?sep=([^"\n])"?[,;\s]*', re.IGNORECASE)
# Tokenised text, where the marks are tokens.
_SPACED_MARKS = re.compile(r'(?:^|\t)" [^\t]* "(?:\t|$)')
_LINES_TO_JUDGE = 20


def read_rows(
    stream: IO[bytes],
    name: str,
    separator: str,
    names: Collection[str],
    decoding: Decoding,
    size: int = 0,
) -> Iterator[Row]:
    """Every row, titles and empty ones too. `separator` is the one that the extension implies."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_ROW_CHARACTERS))
    lines = decoding.lines(stream, name)
    sample = _first_lines(lines)
    rare = [x for x in _RARE_SEPARATORS if any(has_name(y.split(x), names) for y in sample[:5])]
    candidates = [separator, *_SEPARATORS, *rare]
    if sample and (hint := _EXCELS_HINT.fullmatch(sample[0])):
        sample[0] = "\n"
        candidates.insert(0, hint[1])
    trials = (_try_separator(sample, x, names) for x in dict.fromkeys(candidates))
    dialect = max(trials, key=lambda trial: trial[0])[1]
    if dialect.may_be_unquoted:
        deque(dialect.split(iter(sample), name), maxlen=0)  # To learn `has_bare_marks`.
    line, n_read = 1, 0
    for cells, raw in dialect.split(chain(sample, lines), name):
        n_read += len(raw)
        problem = None
        if cells is None:
            problem = (
                f"{name}, line {line}: a quotation mark is out of place or never closed. Inside a "
                'quoted cell, write it twice: "".'
            )
        damaged = BAD_BYTE in raw
        if damaged:
            try:
                decoding.mend(raw, name, line)
                cells = [decoding.mend(cell, name) for cell in cells or ()]
            except AdmulError as error:
                problem = str(error)
        yield Row(line, cells or [], min(n_read / size, 1.0) if size else 0.0, damaged, problem)
        line += raw.count("\n")


def _first_lines(lines: Iterator[str]) -> list[str]:
    sample, n_characters = [], 0
    for line in islice(lines, SAMPLE_ROWS):
        sample.append(line)
        n_characters += len(line)
        if n_characters > 1_000_000:
            break
    return sample


@dataclass
class _Dialect:
    separator: str
    padded: bool
    """Whether a space follows each separator."""
    width: int
    may_be_unquoted: bool
    """Most programs write TSV with no quoting, and then a quotation mark is part of the text."""
    has_bare_marks: bool = False
    """Whether a row has shown this file to be such a one."""

    def split(self, lines: Iterator[str], name: str) -> Iterator[tuple[list[str] | None, str]]:
        """Each row's cells, or None if its quoting is broken, and the lines that it came from."""
        taken: list[str] = []
        put_back: deque[str] = deque()
        n_lines = n_characters = 0
        ran_out = False

        def feed() -> Iterator[str]:
            nonlocal n_characters, ran_out
            ran_out = False
            while line := put_back.popleft() if put_back else next(lines, ""):
                taken.append(line)
                n_characters += len(line)
                if n_characters > limits.MAX_ROW_CHARACTERS:
                    limits.check_row_size(n_characters, f"{name}, line {n_lines + 1}")
                if len(taken) == _LINES_TO_JUDGE and self._are_rows(taken):
                    raise csv.Error
                yield line
            ran_out = True

        def start() -> Iterator[list[str]]:
            return csv.reader(
                feed(), delimiter=self.separator, skipinitialspace=self.padded, strict=True
            )

        reader = start()
        while True:
            try:
                cells: list[str] | None = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            if cells and self.separator == "\t" and '"' in taken[0]:
                cells = self._unless_misread(cells, taken)
            if cells is None:
                # A stray quotation mark swallows the rows below it, so read those again.
                put_back.extendleft(reversed(taken[1:]))
                del taken[1:]
                reader = start()
                if self.separator == "\t":
                    cells = _at_tabs(taken[0])
                    # A sample may end inside a cell that is rightly quoted.
                    self.has_bare_marks |= self.may_be_unquoted and not ran_out
            yield cells, "".join(taken)
            n_lines += len(taken)
            n_characters = 0
            taken.clear()

    def _unless_misread(self, cells: list[str], lines: list[str]) -> list[str] | None:
        """None if marks that belong to the text were taken for quoting."""
        holds_tabs = any("\t" in cell for cell in cells)
        if len(lines) > 1:
            return None if holds_tabs and self._are_rows(lines) else cells
        if not self.may_be_unquoted:
            return cells
        as_typed = _at_tabs(lines[0])
        if holds_tabs:
            return None if len(as_typed) == self.width else cells
        if as_typed == cells or _SPACED_MARKS.search(lines[0]):
            self.has_bare_marks = True
        return as_typed if self.has_bare_marks and '""' not in lines[0] else cells

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether the lines after an opening mark are rows, and not the paragraphs of a cell."""
        row_tabs = {self.width - 1, lines[0].count("\t")} - {0}
        following = [line for line in lines[1:] if line.strip()]
        n_rows = sum(line.count("\t") in row_tabs and line[0] != "\t" for line in following)
        return self.separator == "\t" and n_rows > len(following) / 2


def _at_tabs(line: str) -> list[str]:
    return line.rstrip("\n").split("\t")


def _try_separator(
    sample: list[str], separator: str, names: Collection[str]
) -> tuple[tuple[bool, bool, float], _Dialect]:
    """How good a table the separator makes of the sample, and the way to read it."""
    rows = list(csv.reader(sample, delimiter=separator))
    at = find_header(rows, names) or 0
    header = rows[at] if rows else []
    widths = [len(row) for row in rows[at:] if extent(row)]
    regularity = widths.count(len(header)) / max(len(widths), 1)
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    quality = (has_name(header, names), len(header) > 1 and regularity > 0.5, regularity)
    unquoted = separator == "\t" and header in map(_at_tabs, sample)
    return quality, _Dialect(separator, padded, len(header), unquoted)
