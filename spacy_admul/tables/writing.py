"""Writing tables that open safely and legibly in a spreadsheet program."""

import csv
import datetime
import logging
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy_admul.errors import AdmulError
from spacy_admul.tables.table import TABLE_SUFFIXES

logger = logging.getLogger(__name__)

CellValue = str | int | float | None
XLSX_CELL_LENGTH = 32_767
XLSX_SHEET_ROWS = 1_048_576
# Leading apostrophes are matched too, so that `unguard` can tell ours from the text's own.
FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)?")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[CellValue]]) -> None:
    """Stream rows to a CSV, TSV or Excel file. Strings stay text, and None is an empty cell."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise AdmulError(f"{path} should end in one of {', '.join(TABLE_SUFFIXES)}.")
    if suffix == ".xlsx":
        _write_xlsx(path, header, rows)
        return
    # Without a byte-order mark, Excel reads the file in the system's legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        writer.writerow(map(_guard, header))
        writer.writerows(map(_guard, row) for row in rows)


def unguard(cell: str) -> str:
    """The text of a CSV or TSV cell that `write_table` kept from running as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _guard(cell: CellValue) -> CellValue:
    if isinstance(cell, str) and FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _write_xlsx(path: Path, header: Sequence[str], rows: Iterable[Sequence[CellValue]]) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "nan_inf_to_errors": True}
        workbook = xlsxwriter.Workbook(path, options)
        workbook.use_zip64()
        # A fixed date makes equal tables equal files.
        workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})
        sheet, line, n_cut = _add_sheet(workbook, header), 1, 0
        for row in rows:
            if line == XLSX_SHEET_ROWS:
                logger.warning(f"A sheet holds {line:,} rows, so the table goes on in another.")
                sheet, line = _add_sheet(workbook, header), 1
            n_cut += _write_row(sheet, line, row)
            line += 1
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if n_cut:
        logger.warning(
            f"Excel holds {XLSX_CELL_LENGTH:,} characters in a cell. Longer cells ({n_cut:,}) are "
            "cut and say so at their end; CSV keeps them whole."
        )


def _add_sheet(workbook: Any, header: Sequence[str]) -> Any:
    sheet = workbook.add_worksheet()
    if len(header) > sheet.xls_colmax:
        raise AdmulError(f"Excel holds {sheet.xls_colmax:,} columns, not {len(header):,}. Use CSV.")
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for column, title in enumerate(header):
        sheet.set_column(column, column, 50 if "context" in title else max(12, len(title) + 2))
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, line: int, row: Sequence[CellValue]) -> int:
    """Returns the number of cells that had to be cut."""
    n_cut = 0
    for column, cell in enumerate(row):
        if cell is None or cell == "":
            continue
        if not isinstance(cell, str):
            sheet.write_number(line, column, cell)
            continue
        # Excel counts an emoji as two characters.
        units = cell.encode("utf-16-le")
        if len(units) > 2 * XLSX_CELL_LENGTH:
            note = f"… [cut from {len(cell):,} characters]"
            cell = units[: 2 * (XLSX_CELL_LENGTH - len(note))].decode("utf-16-le", "ignore") + note
            n_cut += 1
        if cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own markup and write it unescaped.
            sheet.write_rich_string(line, column, cell[:1], cell[1:2], cell[2:])
        else:
            sheet.write_string(line, column, cell)
    return n_cut
