import csv
import datetime
import io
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


def read(tmp_path, content, name="posts.csv", names=("text", "tweet", "speech"), **options):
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
        "sep=#\n" + CLEAN.replace(",", "#").replace("# then", ", then"),
        *(CLEAN.replace(",", x).replace(f"{x} then", ", then") for x in "\t|~^"),
        *(("\ufeff" + CLEAN).encode(x) for x in ("utf-16-le", "utf-16-be", "utf-32-le")),
        "Source,Twitter\n" + CLEAN,
        "Source,Twitter,May\n" + CLEAN,
        "Text: speeches of 1961\n" + CLEAN,
        CLEAN.replace("\n008", "\nid,text,year\n008"),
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


@pytest.mark.parametrize(
    "content",
    [
        "kind,words\ntweet,Hello\n",
        "kind,words,\ntweet,Hello there.,check\npost,Good day.,check\n",
        "id,type,text,\n1,speech,One,\n2,speech,Two,check\n3,speech,Three,\n",
        "id,type,text,,\n1,speech,One,a,b\n2,tweet,Two,a,b\n",
        "id,type,text,\n\n1,speech,One,check\n2,tweet,Two,\n",
        "type,text,\nspeech,One,check\n",
        "text,\nPrices soared.,tweet\nWe walked home.,x\n",
        ",text,\n0,One,tweet\n1,Two,x\n",
        "text\ntweet\nHello\n",
        "text,2019,2020,2021\nOne,1,2,3\nTwo,4,5,6\n",
    ],
)
def test_a_data_cell_with_a_usual_name_is_not_the_header(tmp_path, content, caplog):
    expected = [line.split(",") for line in content.splitlines()[1:] if line]
    assert read(tmp_path, content)[1] == expected
    assert not caplog.text


def test_what_is_passed_over_is_counted(tmp_path, caplog):
    content = "Posts\n\nof 1961\nid,text,\n" + "1,a,\n" * 300 + "id,text,\n2,b,late note\n"
    assert len(read(tmp_path, content)[1]) == 301
    assert [message.replace(f"{tmp_path}/", "") for message in caplog.messages] == [
        "2 rows passed over above the header (posts.csv, line 1).",
        "1 row left out as a repeat of the header (posts.csv, line 305).",
        "1 cell left out for having no column title (posts.csv, line 306).",
    ]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Prices soared.', "Rent eats my pay.", 'We are drowning."', "The bus was late."],
        ['"One', 'Two"'],
        ['"', "Prices", '"', "Rent"],
        ['"Whole"', '"Go," she said'],
        ['" Prices soared . "', "Rent"],
        ['"Open', *["More"] * 300, 'Closed"'],
    ],
)
@pytest.mark.parametrize("layout", ["{n}\t{text}", "{text}\t{n}", "{n}\t{text}\t{text}"])
def test_quotation_marks_in_unquoted_tsv_swallow_nothing(tmp_path, texts, layout):
    lines = [layout.format(n=n, text=text) for n, text in enumerate(texts)]
    content = "\n".join([layout.format(n="id", text="text"), *lines])
    assert read(tmp_path, content, "a.tsv")[1] == [line.split("\t") for line in lines]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("last", [[], ["x"]])
def test_quoted_tsv_keeps_its_cells(tmp_path, quoting, last):
    texts = ["One\nTwo", "One.\n\tTwo.", "a\tb", '"Go"', 'a "b" c', "Long\n" * 300 + "end", "a\n"]
    rows = [[str(n), text, *last] for n, text in enumerate(texts)]
    file = io.StringIO()
    csv.writer(file, delimiter="\t", quoting=quoting).writerows([["id", "text", *last], *rows])
    assert read(tmp_path, file.getvalue(), "a.tsv")[1] == rows


def test_a_mark_that_is_never_closed_does_not_reach_the_row_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_CHARACTERS", 500)
    assert len(read(tmp_path, 'id\ttext\n1\t"Open\n' + "2\tMore\n" * 500, "a.tsv")[1]) == 501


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
        (CLEAN.encode("utf-16-le"), "--encoding utf-16"),
        (CLEAN.encode("utf-16-be"), "--encoding utf-16"),
        ("1,speech,Prices soared.\n2,speech,Rent eats my pay.\n", "line 1 looks like data"),
        ("\n\n", "is empty"),
    ],
)
def test_problems_name_the_place(tmp_path, content, message):
    with pytest.raises(AdmulError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_named_encoding(tmp_path, encoding):
    assert read(tmp_path, CLEAN.encode(encoding), decoding=Decoding(encoding))[1] == ROWS


@pytest.mark.parametrize("saved_as", ["utf-16-le", "utf-16-be", "utf-8-sig"])
def test_the_option_that_the_message_names_works(tmp_path, saved_as):
    assert read(tmp_path, CLEAN.encode(saved_as), decoding=Decoding("utf-16"))[1] == ROWS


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
    assert "1 sheet not read; choose one with --sheet" in caplog.text and "'Sheet')" in caplog.text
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
