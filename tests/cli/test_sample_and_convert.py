import json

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
    records = results(tmp_path, "Prices soared.", [{"start": 7, "end": 13}])
    sheet, docbin = tmp_path / "coding" / "sheet.xlsx", tmp_path / "gold.spacy"
    assert "1 (all there are)" in run("sample", records, "--prefill", "-o", sheet).stderr
    run("convert", sheet, "-o", docbin)
    (sentence,) = read_docbin(docbin)
    assert (sentence.words, sentence.labels) == (["Prices", "soared", "."], [0, 1, None])
    assert sentence.meta == {"doc": "007"}

    with pytest.raises(AdmulError, match="exists"):
        run("sample", records, "-o", sheet)
    with pytest.raises(AdmulError, match="one of the inputs"):
        run("convert", tmp_path, "-o", docbin)
    with pytest.raises(AdmulError, match=r"end in \.spacy"):
        run("convert", docbin, "-o", sheet)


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
