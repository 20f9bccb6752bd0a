import json

import openpyxl
import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.coding.sheet import read_contexts
from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.errors import AdmulError


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def results(tmp_path, text, metaphors):
    path = tmp_path / "results.jsonl"
    counts = {"n_words": len(text.split()), "n_metaphors": len(metaphors)}
    path.write_text(json.dumps({"id": "007", "text": text, **counts, "metaphors": metaphors}))
    return path


def test_from_results_to_a_sheet_to_a_docbin(tmp_path):
    soared = {"start": 7, "end": 13, "vivid": True, "domain": "HEIGHT"}
    records = results(tmp_path, "Prices soared again.", [soared])
    sheet, docbin = tmp_path / "coding" / "sheet.xlsx", tmp_path / "gold.spacy"
    drawn = run("sample", records, "--prefill", "--vivid", "--domain", "-o", sheet)
    assert "1 (all there are)" in drawn.stderr and "row_checked" in drawn.stderr
    with pytest.raises(AdmulError, match="no row is confirmed"):
        run("convert", sheet, "-o", docbin)
    workbook = openpyxl.load_workbook(sheet)
    assert [cell.value for cell in workbook.active[3]][2:7] == ["soared", 1, 1, "HEIGHT", None]
    workbook.active["G2"] = workbook.active["G3"] = "x"
    workbook.active.title = "Coded"
    workbook.create_sheet("Draft", 0).append([cell.value for cell in workbook["Coded"][1]])
    workbook.save(sheet)
    account = run("convert", sheet, "-o", docbin, "--sheet", "coded").stderr.splitlines()
    assert account[0].endswith("Metaphors: 1. Words with a vividness: 2. Words with a domain: 1.")
    assert len(account) == 2 and account[1].startswith("1 prefilled row left out")
    (sentence,) = read_docbin(docbin)
    assert sentence.labels == [0, 1, None, None]
    assert {name: list(values) for name, values in sentence.outputs.items()} == {
        "vividness": [0, 1, None, None],
        "domain": [None, "HEIGHT", None, None],
    }
    assert sentence.meta == {"doc": "007"}

    with pytest.raises(AdmulError, match="exists"):
        run("sample", records, "-o", sheet)
    with pytest.raises(AdmulError, match="one of the inputs"):
        run("convert", tmp_path, "-o", docbin)
    with pytest.raises(AdmulError, match=r"end in \.spacy"):
        run("convert", docbin, "-o", sheet)


def test_prefilling_what_the_results_lack(tmp_path):
    records = results(tmp_path, "Prices soared.", [{"start": 7, "end": 13}])
    with pytest.raises(AdmulError, match="no vividness to fill in"):
        run("sample", records, "--prefill", "--vivid", "-o", tmp_path / "sheet.csv")
    assert run("sample", records, "--vivid", "-o", tmp_path / "sheet.csv").exit_code == 0


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_bad_bytes_may_be_replaced_and_are_counted(tmp_path, name):
    (tmp_path / name).write_bytes(b"sentence\nCaf\xe9 M_soared\n")
    arguments = ("convert", tmp_path / name, "-o", tmp_path / "a.spacy")
    with pytest.raises(AdmulError, match="--encoding-errors replace"):
        run(*arguments)
    assert "1 row with bad bytes replaced" in run(*arguments, "--encoding-errors", "replace").stderr


def test_nothing_to_draw(tmp_path):
    with pytest.raises(AdmulError, match="no sentences"):
        run("sample", results(tmp_path, "", []), "-o", tmp_path / "sheet.csv")
    assert not (tmp_path / "sheet.csv").exists()


def test_a_second_sample_can_leave_out_the_first(tmp_path):
    records = results(tmp_path, " ".join(f"= Post\n{n} is here." for n in range(10)), [])
    first, second = tmp_path / "first.csv", tmp_path / "second.xlsx"
    run("sample", records, "--n", 4, "-o", first)
    run("sample", records, "--exclude", first, "-o", second)
    assert (len(read_contexts(first)), len(read_contexts(second))) == (4, 6)
    assert read_contexts(first).isdisjoint(read_contexts(second))
