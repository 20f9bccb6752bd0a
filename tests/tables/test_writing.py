import csv

import openpyxl
import pytest

from spacy_admul.tables import writing
from spacy_admul.tables.table import read_table
from spacy_admul.tables.writing import unguard, write_table

AWKWARD = [
    "=1+1",
    "+A1",
    "-A1",
    "@SUM(A1)",
    " =1",
    "\t1",
    "'=1",
    "{=1}",
    "<r><f>1</f></r>",
    "é\x07",
]


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".tsv", "\t")])
def test_no_delimited_cell_starts_a_formula(tmp_path, suffix, separator):
    path = tmp_path / f"out{suffix}"
    write_table(path, ["=title", "n"], [[text, "-3"] for text in AWKWARD])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=separator))
    assert not any(text.lstrip()[0] in "=+-@" for text, _ in rows)
    assert [unguard(text) for text, _ in rows] == ["=title", *AWKWARD]
    assert rows[1][1] == "-3"


def test_excel_cells_keep_their_type_and_text(tmp_path):
    path = tmp_path / "out.xlsx"
    write_table(path, ["text", "id", "score"], [[text, "007", 0.5] for text in AWKWARD])
    rows = list(openpyxl.load_workbook(path).active.iter_rows(min_row=2))
    assert {tuple(cell.data_type for cell in row) for row in rows} == {("s", "s", "n")}
    assert [row.cells for row in read_table(path).rows] == [[t, "007", "0.5"] for t in AWKWARD]


def test_excel_limits_are_announced(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(writing, "XLSX_SHEET_ROWS", 3)
    write_table(tmp_path / "out.xlsx", ["text"], [["a"], ["b"], ["😀" * 20_000]])
    first, second = (list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "out.xlsx"))
    assert first == [("text",), ("a",), ("b",)]
    assert second[1][0].endswith("😀… [cut from 20,000 characters]")
    assert len(second[1][0].encode("utf-16-le")) <= 2 * 32_767
    assert "goes on in another" in caplog.text
    assert "Longer cells (1) are cut" in caplog.text
