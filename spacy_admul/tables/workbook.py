"""The rows of an Excel sheet, as the text that its cells show."""

import datetime
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from typing import IO

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.problems import reading_as
from spacy_admul.tables.header import SAMPLE_ROWS, Row, column_key, find_header, has_name
from spacy_admul.tables.sheet_marks import asks_for_recalculation, find_marks


def read_rows(
    stream: IO[bytes], name: str, sheet: str | None, names: Collection[str]
) -> Iterator[Row]:
    """The rows of the named sheet, or else of the first with a column among `names`."""
    with reading_as("an Excel workbook", name):
        limits.check_unpacked_size(stream, name, limits.MAX_XLSX_BYTES)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would lose on saving.
            warnings.simplefilter("ignore", UserWarning)
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(workbook):
            n_rows = {page.title: page.max_row for page in workbook.worksheets}
            for page in workbook.worksheets:
                # Some programs declare a wrong size, and openpyxl would stop there.
                page.reset_dimensions()
            page = _choose_sheet(workbook.worksheets, name, sheet, names)
            yield from _marked_rows(page, n_rows[page.title] or 0)


def _marked_rows(page: ReadOnlyWorksheet, n_rows: int) -> Iterator[Row]:
    with page._get_source() as xml:
        marks = find_marks(xml, asks_for_recalculation(page.parent._archive))
    merged_until: dict[int, int] = {}
    for line, cells in enumerate(_cells(page), 1):
        merged_until = {column: last for column, last in merged_until.items() if last >= line}
        merged, uncomputed = tuple(merged_until), tuple(marks.uncomputed.get(line, ()))
        merged_until |= marks.merges.get(line, {})
        if uncomputed:
            cells = ["" if i in uncomputed else cell for i, cell in enumerate(cells)]
        progress = line / max(n_rows, line)
        yield Row(line, cells, progress, in_sheet=True, merged=merged, uncomputed=uncomputed)


def _choose_sheet(
    pages: list[ReadOnlyWorksheet], name: str, sheet: str | None, names: Collection[str]
) -> ReadOnlyWorksheet:
    if sheet is not None:
        for page in pages:
            if column_key(page.title) == column_key(sheet):
                return page
        titles = ", ".join(repr(page.title) for page in pages)
        raise AdmulError(f"{name} has no sheet {sheet!r}. Its sheets are {titles}.")
    if len(pages) == 1:
        return pages[0]
    headers = {page: header for page in pages if (header := _header(page, names))}
    visible = [page for page in headers if page.sheet_state == "visible"]
    named = [page for page in visible if has_name(headers[page], names)]
    chosen = (named or visible or pages)[0]
    for page in headers:
        if page is not chosen:
            note("sheet", "not read; choose one with --sheet", f"{name}, {page.title!r}")
    return chosen


def _header(page: ReadOnlyWorksheet, names: Collection[str]) -> list[str] | None:
    rows = list(islice(_cells(page), SAMPLE_ROWS))
    at = find_header(rows, names)
    return None if at is None else rows[at]


def _cells(page: ReadOnlyWorksheet) -> Iterator[list[str]]:
    return ([_shown(cell) for cell in row] for row in page.iter_rows())


def _shown(cell: ReadOnlyCell) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        if "_x" in value:
            # Some programs escape an emoji as its two halves.
            value = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return value.replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return str(value)
