import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pytest
import xlsxwriter

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import keeping
from spacy_admul.reading import json_items, rows
from spacy_admul.reading.entries import ReadOptions, Source
from spacy_admul.tables.table import read_table


def read(content, kind, **options):
    """The texts, and the lines of the account."""
    content = content.encode() if isinstance(content, str) else content
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    split = rows.split_json_lines if kind.startswith("json") else rows.split_table
    with keeping() as account:
        entries = split(stream, Source(f"a.{kind}", "a", kind), ReadOptions(**options))
        texts = [entry.parse() for entry in entries]
    assert not stream.closed
    return texts, account.lines()


def saved(grid, kind, merges=()):
    if kind == "xlsx":
        workbook = openpyxl.Workbook()
        for row in grid:
            workbook.active.append([cell or None for cell in row])
        for cells in merges:
            workbook.active.merge_cells(cells)
        workbook.save(file := io.BytesIO())
        return file.getvalue()
    csv.writer(text := io.StringIO(), delimiter="\t" if kind == "tsv" else ",").writerows(grid)
    return text.getvalue().encode("utf-16" if kind == "tsv" else "utf-8")


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_a_row_with_a_note_is_not_the_header(kind):
    grid = [[str(n), "speech", f"Text {n}.", "check" * (n == 3)] for n in range(1, 5)]
    texts, account = read(saved([["id", "type", "text", ""], *grid], kind), kind)
    assert [(text.id, text.text) for text in texts] == [(row[0], row[2]) for row in grid]
    assert (texts[2].meta, account) == ({"type": "speech", "column 4": "check"}, [])


IMPORT_IDS = ['{"ImportId":"_recordId"}', '{"ImportId":"QID2"}', '{"ImportId":"QID1_TEXT"}']


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize("title", [[], [["Our survey"]]])
@pytest.mark.parametrize(
    ("first", "extra"),
    [
        ("ResponseId", [["Response ID", "Your group", "How is it?"], IMPORT_IDS]),
        ("ResponseId", [["Response ID", "Your group", "Q1"]]),
        ("ResponseId", [["Antwort-ID", "Gruppe", "Wie geht es?"]]),
        ("ResponseId", [IMPORT_IDS]),
        ("ResponseId", [["  "], ["Response ID", "Your group", "How is it?"], [], IMPORT_IDS]),
        ("ResponseId", []),
        ("V1", [["ResponseID", "Your group", "How is it?"]]),
        ("Respondent ID", [["", "Response", "Open-Ended Response"]]),
    ],
)
def test_survey_exports(kind, title, first, extra):
    answers = [["R_1", "a", "Prices soared."], ["R_2", "b", "We walked home."]]
    grid = [*title, [first, "group", "Q1"], *extra, *answers]
    texts, account = read(saved(grid, kind), kind, text_column="Q1")
    assert [[text.meta[first], text.meta["group"], text.text] for text in texts] == answers
    counted = [int(line.split()[0]) for line in account]
    assert sum(counted) == sum(bool("".join(row).strip()) for row in title + extra)


def test_merged_cells_fill_their_rows_and_a_merged_text_counts_once():
    grid = [["Title"], ["id", "party", "text"], [], ["1", "Left", "One"], ["2", "", "Two"]]
    grid += [["3", "", "Three"], ["4", "Right", ""], ["5", "", "Five"]]
    merges = ["A1:C1", "A2:A3", "B2:B3", "C2:C3", "B4:B5", "C6:C7"]
    texts, account = read(saved(grid, "xlsx", merges), "xlsx")
    assert [(text.meta["party"], text.text) for text in texts] == [
        *(("Left", "One"), ("Left", "Two"), ("", "Three"), ("Right", ""), ("", "Five"))
    ]
    assert "1 row left empty, as the text is merged" in account[1]


def with_formula(value):
    workbook = xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True})
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, ["title", "text"])
    sheet.write(1, 0, "Prices soared.")
    sheet.write_formula(1, 1, "=A2", None, value)
    workbook.close()
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [saved([["title", "text"], ["Prices soared.", "=A2"]], "xlsx"), with_formula(0)],
    ids=["no value", "a placeholder"],
)
def test_a_formula_that_was_never_computed(content, tmp_path):
    advice = r"line 2: .*Open the file in a spreadsheet program, save it"
    with pytest.raises(AdmulError, match=advice):
        read(content, "xlsx")
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(AdmulError, match=advice):
        list(read_table(tmp_path / "a.xlsx").rows)
    [text], [line] = read(content, "xlsx", text_column="title")
    assert text.meta == {"text": ""} and line.startswith("1 cell read as blank")


def test_a_formula_with_a_stored_value():
    [text], account = read(with_formula("Prices soared."), "xlsx")
    assert (text.text, account) == ("Prices soared.", [])


WHOLE = "Prices soared and we are drowning in debt."


@pytest.mark.parametrize(
    ("row", "field"),
    [
        ({"text": "Prices soared and…", "full_text": WHOLE}, "full_text"),
        ({"text": None, "Full Text": WHOLE}, "full_text"),
        (
            {"text": "Prices soared… https://t.co/x", "extended_tweet": {"full_text": WHOLE}},
            "extended_tweet.full_text",
        ),
        (
            {"full_text": "RT @a: Prices soared...", "retweeted_status.full_text": WHOLE},
            "retweeted_status.full_text",
        ),
    ],
)
def test_a_tweet_that_is_cut_short_is_read_whole(row, field):
    [text], [line] = read(json.dumps(row), "jsonl")
    assert text.text == WHOLE and f"taken from {field!r}" in line


@pytest.mark.parametrize(
    ("own", "column"), [("Prices soared.", None), ("Other words…", None), ("Prices…", "text")]
)
def test_other_texts_stay_beside_a_full_text(own, column):
    row = json.dumps({"text": own, "full_text": WHOLE})
    [text], account = read(row, "jsonl", text_column=column)
    assert (text.text, account) == (own, [])


ITEMS = [{"id": 1, "text": 'Café "],[" 😀', "ok": True}, {"id": 2, "text": "Two", "ok": None}]


@pytest.mark.parametrize("chunk", [1, 7, 1000])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ITEMS),
        json.dumps(ITEMS, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode("utf-16"),
        "\n".join(map(json.dumps, ITEMS)),
        json.dumps(ITEMS[:1]) + "\n[]\n" + json.dumps(ITEMS[1:]),
        json.dumps({"data": ITEMS, "links": [{"next": 2}]}),
    ],
    ids=["array", "indented", "lines", "pages", "wrapped"],
)
def test_json(content, chunk, monkeypatch):
    monkeypatch.setattr(json_items, "_CHUNK", chunk)
    texts, _ = read(content, "json")
    assert [{"id": int(t.id), "text": t.text, **t.meta} for t in texts] == ITEMS


def test_a_json_array_of_strings_may_be_longer_than_a_row(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_CHARACTERS", 100)
    monkeypatch.setattr(json_items, "_CHUNK", 10)
    texts, _ = read(json.dumps(["Prices soared."] * 50), "json")
    assert (texts[-1].id, texts[-1].text) == ("a:50", "Prices soared.")
    with pytest.raises(AdmulError, match="line 1: longer than the limit"):
        read(json.dumps(["word " * 100]), "json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"text": "a"},\n{"text": oops}]', "line 3: not valid JSON at 'oops}]'"),
        ('[{"text": "a"} {"text": "b"}]', "line 1: not valid JSON"),
        ('[{"text": "a"},\n', "line 2: the JSON breaks off"),
        ('[{"text": "a"}', "breaks off"),
        ('[{"text": "a"}, 5]', "item 2: each item is one JSON object"),
        ('[{"other": 1}]', "found no text column"),
        pytest.param("[" * 100_000, "nested deeper", id="deep"),
    ],
)
def test_broken_json(content, message):
    with pytest.raises(AdmulError, match=message):
        read(content, "json")


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "json"])
def test_streams_from_gzip_and_zip(kind):
    content = b'[{"text": "One"}]' if kind == "json" else saved([["text"], ["One"]], kind)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", content)
    with gzip.open(io.BytesIO(gzip.compress(content))) as stream:
        assert read(stream, kind)[0][0].text == "One"
    with zipfile.ZipFile(file) as archive, archive.open("a") as stream:
        assert read(stream, kind)[0][0].text == "One"
