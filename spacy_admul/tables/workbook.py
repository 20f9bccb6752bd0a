"""The rows of an Excel sheet, as the text that its cells show."""

import datetime
import logging
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.problems import reading_as
from spacy_admul.tables.header import SAMPLE_ROWS, Row, column_key, extent, has_name

logger = logging.getLogger(__name__)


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
            for line, cells in enumerate(_cells(page), 1):
                yield Row(line, cells, line / max(n_rows[page.title] or 0, line))


def _choose_sheet(pages: list[Any], name: str, sheet: str | None, names: Collection[str]) -> Any:
    if sheet is not None:
        for page in pages:
            if column_key(page.title) == column_key(sheet):
                return page
        titles = ", ".join(repr(page.title) for page in pages)
        raise AdmulError(f"{name} has no sheet {sheet!r}. Its sheets are {titles}.")
    samples = {
        page: list(islice(_cells(page), SAMPLE_ROWS))
        for page in pages
        if page.sheet_state == "visible"
    }
    filled = [page for page, rows in samples.items() if any(map(extent, rows))]
    named = [page for page in filled if any(has_name(row, names) for row in samples[page])]
    chosen = (named or filled or pages)[0]
    if len(filled) > 1:
        others = ", ".join(repr(page.title) for page in filled if page is not chosen)
        logger.warning(f"{name}: reading the sheet {chosen.title!r}, and not {others}.")
    return chosen


def _cells(page: Any) -> Iterator[list[str]]:
    return ([_shown(cell) for cell in row] for row in page.iter_rows())


def _shown(cell: Any) -> str:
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
