import csv
from pathlib import Path

import openpyxl
import pytest

from spacy_admul.coding.further_codes import DOMAIN, VIVIDNESS
from spacy_admul.coding.sheet import is_sheet, read_sheets, write_sheet
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.tables.table import read_table
from spacy_admul.tables.writing import unguard, write_table

HEADER = "sentence_no,word_no,word,label,context,id\n"
DRAWN = [
    Sentence(
        ["=", "Cafés", "soared", "."],
        [None, 0, 1, None],
        meta={"id": "007", "meta": {"party": "+red", "Label": "spam", "doc": 3}},
    ),
    Sentence(["Yes"], [0], meta={"id": "@b", "meta": {}}),
]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def fill(path, **columns):
    table = read_table(path, ["word_no"])
    rows = [dict(zip(table.header, map(unguard, row.cells), strict=True)) for row in table.rows]
    for name, cells in columns.items():
        assert name in table.header
        for row, cell in zip(rows, cells, strict=True):
            row[name] = cell
    write_table(path, table.header, [list(row.values()) for row in rows])


def save(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_blank_sheet_has_a_row_for_each_word_and_hides_the_model(tmp_path):
    write_sheet(DRAWN, tmp_path / "s.csv", coders=["a", "b"])
    header, *rows = rows_of(tmp_path / "s.csv")
    assert ",".join(header) == (
        "sentence_no,word_no,word,label_a,label_b,context,id,party,meta_Label,meta_doc"
    )
    assert rows == [
        ["1", "2", "Cafés", "", "", "'= Cafés soared .", "007", "'+red", "spam", "3"],
        ["1", "3", "soared", "", "", "'= Cafés soared .", "007", "'+red", "spam", "3"],
        ["2", "1", "Yes", "", "", "Yes", "'@b", "", "", ""],
    ]
    with pytest.raises(AdmulError, match="no labels yet"):
        read_sheets([tmp_path / "s.csv"])


@pytest.mark.parametrize("name", ["s.csv", "s.tsv", "s.xlsx"])
def test_a_filled_sheet_reads_back(tmp_path, name):
    write_sheet(DRAWN, tmp_path / name, prefill=True)
    with pytest.raises(AdmulError, match="no row is confirmed"):
        read_sheets([tmp_path / name])
    fill(tmp_path / name, row_checked=["x", "✓", "TRUE"])
    assert is_sheet(tmp_path / name)
    sentences = [coded.to_sentence() for coded in read_sheets([tmp_path / name])]
    assert [(s.words, s.labels) for s in sentences] == [(s.words, s.labels) for s in DRAWN]
    assert sentences[0].meta == {
        "doc": "007",
        "party": "+red",
        "meta_Label": "spam",
        "meta_doc": "3",
    }


def test_coding_in_a_spreadsheet_program(tmp_path):
    path = tmp_path / "s.xlsx"
    write_sheet(DRAWN, path)
    workbook = openpyxl.load_workbook(path)
    page = workbook.active
    page["D2"], page["D3"] = 0, True
    page.insert_rows(1)
    page["A1"] = "Second round"
    workbook.save(path)
    (sentence,) = read_sheets([path])
    assert sentence.codes == {"label": [None, 0, 1, None]}


def test_a_resaved_and_sorted_sheet(tmp_path):
    path = save(
        tmp_path / "s.csv",
        "Round 2;;;;;;\n\nWord;Coder 1;Sentence No;Word No;Context;ID;notes\r\n"
        "soared; Yes ;1;3;1/2 true soared;7;sure\r\n;;;;;;\r\n"
        "TRUE;N;1;2;1/2 true soared;7;\r\n02-Jan;?;1;1;1/2 true soared;7;\r\n",
    )
    assert is_sheet(path)
    sentence = read_sheets([path])[0].to_sentence()
    assert (sentence.words, sentence.labels) == (["1/2", "true", "soared"], [None, 0, 1])


def test_copies_merge_and_the_majority_holds(tmp_path):
    paths = [
        save(
            tmp_path / f"{n}.csv", HEADER + f"1,1,a,0,a b c,x\n1,2,b,{b},a b c,x\n1,3,c,{c},a b c,x"
        )
        for n, (b, c) in enumerate([(1, 1), (1, 0), (0, "")])
    ]
    (sentence,) = read_sheets(paths)
    assert len(sentence.codes) == 3
    assert sentence.to_sentence().labels == [0, 1, None]


def test_marking_only_the_metaphors_gets_a_warning(tmp_path, caplog):
    path = save(tmp_path / "s.csv", HEADER + "1,1,a,,a b,x\n1,2,b,1,a b,x\n")
    assert read_sheets([path])[0].to_sentence().labels == [None, 1]
    assert "A blank means unlabelled" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,1,a,maybe,a b,x", "line 2, column 'label': 'maybe' isn't a label"),
        ("1,1,b,1,a b,x", "line 2: 'b' isn't word 1"),
        ("1,3,b,1,a b,x", "isn't word 3"),
        ("1,,b,1,a b,x", "whole numbers"),
        ("1,1,a,1,a b,x\n1,1,a,0,a b,x", "line 3: an earlier row"),
    ],
)
def test_refusals(tmp_path, rows, message):
    with pytest.raises(AdmulError, match=message):
        read_sheets([save(tmp_path / "s.csv", HEADER + rows)])


def test_other_files_are_not_sheets(tmp_path):
    assert not is_sheet(save(tmp_path / "a.csv", "sentence,word,label\nIt soared,soared,1\n"))
    assert not is_sheet(save(tmp_path / "a.tsv", ""))
    assert not is_sheet(tmp_path)


def test_only_the_rows_that_a_coder_confirmed_count(tmp_path, caplog):
    path = tmp_path / "s.csv"
    write_sheet(DRAWN, path, ["a", "b"], prefill=True)
    fill(path, row_checked_a=["x", "x", "no"], row_checked_b=["", "1", "FALSE"], label_b="101")
    (sentence,) = read_sheets([path])
    assert sentence.codes == {"label_a": [None, 0, 1, None], "label_b": [None, None, 0, None]}
    assert "1 prefilled row left out" in caplog.messages[0]
    assert "2 prefilled rows left out" in caplog.messages[1] and "label_b" in caplog.messages[1]

    save(path, path.read_text("utf-8").replace("label_b", "label_c"))
    with pytest.raises(AdmulError, match="no label column goes with 'row_checked_b'"):
        read_sheets([path])


def test_vividness_and_domains_for_each_coder(tmp_path):
    path = tmp_path / "s.xlsx"
    write_sheet(DRAWN, path, ["a", "b", "c"], outputs=[VIVIDNESS, DOMAIN])
    fill(path, label_a="010", label_b="011", label_c="011", vivid_a="11 ", vivid_b=" 10")
    fill(path, metaphor_domain_a=["", " height", ""], metaphor_domain_b=["", "Height", "my own"])
    fill(path, metaphor_domain_c=["", "MOTION", "WAR"])
    first, second = read_sheets([path])
    assert "vividness" not in first.outputs["label_c"]
    assert first.to_sentence().outputs == {
        "vividness": [None, 0, 1, None],
        "domain": [None, None, "HEIGHT", None],
    }
    assert second.outputs["label_b"]["domain"] == ["MY OWN"]
    assert second.to_sentence().outputs == {"vividness": [0], "domain": [None]}


def test_a_coder_may_add_a_column_at_the_end(tmp_path):
    rows = "1,1,a,0,a b,x,\n1,2,b,1,a b,x,yes\n"
    (sentence,) = read_sheets([save(tmp_path / "s.csv", HEADER.replace("\n", ",Vivid\n") + rows)])
    assert sentence.to_sentence().outputs == {"vividness": [0, 1]}


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_sheets_of_format_1_open_whole(name):
    path = Path(__file__).parents[1] / "stored" / "format-1" / "sheets" / name
    first, second = (coded.to_sentence() for coded in read_sheets([path]))
    assert (first.labels, second.labels) == ([0, 1, 0, None], [None, 0, 0, 0, None])
    assert (second.words, first.outputs) == (["=", "We", "walked", "home", "."], {})
    assert first.meta == {"doc": "007", "checked": "no", "vivid": "4", "metaphor_domain": "economy"}
