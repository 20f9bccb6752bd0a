import datetime
import zipfile

import openpyxl
import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import Decoding
from spacy_admul.tables.table import find_column, read_table

ROWS = [["007", "Café prices soared, then\nfell.", "1961"], ["008", 'He said "no"; fine.', ""]]
CLEAN = 'id,text,year\n007,"Café prices soared, then\nfell.",1961\n008,"He said ""no""; fine.",\n'
SEMICOLONS = (
    'id;text;year\n007;"Café prices soared, then\nfell.";1961\n008;"He said ""no""; fine.";\n'
)


def read(tmp_path, content, name="posts.csv", names=("text", "tweet"), **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    table = read_table(path, names, **options)
    return table.header, [row.cells for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Posts of 1961\n" + CLEAN,
        "Posts,,\n,,\n" + CLEAN,
        "Tweet\n" + CLEAN,
        "Posts, collected in May, 1961\n\n" + CLEAN,
        "Posts, collected in May\n" + SEMICOLONS,
        CLEAN.replace("\n008", "\n\n,,\n008") + "\n\n",
        CLEAN.replace("id,text,year", " id , text,year,,"),
        CLEAN.removesuffix(",\n"),
        'id, text, year\n007, "Café prices soared, then\nfell.", 1961\n008, He said "no"; fine.,\n',
    ],
)
def test_saved_variants_read_like_the_clean_file(tmp_path, content):
    assert read(tmp_path, content) == (["id", "text", "year"], ROWS)


def test_a_data_cell_with_a_usual_name_is_not_the_header(tmp_path):
    assert read(tmp_path, "kind,words\ntweet,Hello\n") == (["kind", "words"], [["tweet", "Hello"]])


def test_one_column_keeps_its_unquoted_commas(tmp_path):
    assert read(tmp_path, "text\nYes, sir\nNo, sir\n") == (["text"], [["Yes, sir"], ["No, sir"]])


def test_unnamed_and_repeated_columns_are_kept(tmp_path):
    assert read(tmp_path, ",text,a,a\n0,Hi,1,2\n")[0] == ["column 1", "text", "a", "a (2)"]


def test_unquoted_tsv_keeps_quotation_marks(tmp_path):
    _, rows = read(tmp_path, 'id\ttext\n1\t"Go," she said\n2\t"Never closed\n3\tEnd\n', "a.tsv")
    assert [text for _, text in rows] == ['"Go," she said', '"Never closed', "End"]


def test_a_very_long_cell_is_whole(tmp_path):
    assert read(tmp_path, "id,text\n1," + "word " * 60_000)[1] == [["1", "word " * 60_000]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "009,one,two,three\n", r"posts.csv, line 5: .*cells: 4, columns: 3"),
        (CLEAN + '009,"open,1\n010,x,2\n', r"line 5: a quotation mark"),
        (b'id,text\n1,"a\nb\xe9"\n', r"line 3, character 2: .*--encoding "),
        (CLEAN.encode("utf-16"), r"line 1, character 1: .*--encoding"),
        ("\n\n", "is empty"),
    ],
)
def test_problems_name_the_place(tmp_path, content, message):
    with pytest.raises(AdmulError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_named_encoding(tmp_path, encoding):
    assert read(tmp_path, CLEAN.encode(encoding), decoding=Decoding(encoding))[1] == ROWS


@pytest.mark.parametrize("row", ["x" * 200, '"' + "x\n" * 100 + '"'])
def test_the_row_limit(tmp_path, monkeypatch, row):
    monkeypatch.setattr(limits, "MAX_ROW_CHARACTERS", 150)
    with pytest.raises(AdmulError, match="line 2: longer than the limit of 150"):
        read(tmp_path, f"text\n{row}\n")


def test_excel_cells_read_as_shown(tmp_path, caplog):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this file"])
    sheet = workbook.create_sheet("Posts")
    sheet.append([None, "Posts of 1961"])
    sheet.append([])
    sheet.append([None, "id", "Text", "day", "likes"])
    sheet.append([None, 7, "One_x000D_\n_xD83D__xDE00_", datetime.datetime(1961, 1, 30), 12.0])
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "posts.xlsx")
    table = read_table(tmp_path / "posts.xlsx", ["text"])
    assert table.header == ["id", "Text", "day", "likes"]
    assert [row[:2] for row in table.rows] == [(4, ["007", "One\n😀", "1961-01-30", "12"])]
    assert "reading the sheet 'Posts', and not 'Sheet'" in caplog.text
    assert read_table(tmp_path / "posts.xlsx", sheet="sheet").header == ["About this file"]
    with pytest.raises(AdmulError, match="Its sheets are 'Sheet', 'Posts'"):
        read_table(tmp_path / "posts.xlsx", sheet="Other")


def test_a_damaged_or_oversized_workbook_is_refused(tmp_path, monkeypatch):
    with pytest.raises(AdmulError, match="can't be read as an Excel workbook"):
        read(tmp_path, CLEAN, "posts.xlsx")
    monkeypatch.setattr(limits, "MAX_XLSX_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2000)
    with pytest.raises(AdmulError, match="unpacks to 2,000 bytes"):
        read_table(tmp_path / "big.xlsx")


def test_finding_columns():
    def find(header, **options):
        usual = ["text", "tweet", "full_text"]
        return find_column(header, usual, name="a.csv", role="text", option="--pick", **options)

    assert find(["id", " Full Text "]) == 1
    assert find(["tweet", "TEXT"]) == 1
    assert find(["text", "Body"], chosen="body") == 1
    assert find(["id"], required=False) is None
    with pytest.raises(AdmulError, match=r"could be 'tweet' or 'full_text'.*'id'.*--pick"):
        find(["id", "tweet", "full_text"])
    with pytest.raises(AdmulError, match="no column 'body'"):
        find(["text"], chosen="body")
