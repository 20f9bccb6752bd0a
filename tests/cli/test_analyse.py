import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.errors import AdmulError

STORED = Path(__file__).parents[1] / "stored/format-1"


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(
        app, ["analyse", *map(str, words)], catch_exceptions=False
    )


def rows(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def methods(name):
    return json.loads(Path(f"{name}.run.json").read_bytes())["methods"]


@pytest.mark.parametrize("name", ["results.jsonl", "results.parquet"])
def test_results_of_the_release_give_its_summary(analyse, name):
    analyse(STORED / name, "--by", "party", "--summary", "rates.csv")
    assert rows("rates.csv") == rows(STORED / "summary.csv")


def test_no_model_is_imported(tmp_path):
    options = [
        "-o",
        "uses.csv",
        "--all-uses",
        "flood",
        "--by",
        "party",
        "--by",
        "date:decade",
        "--compare",
        "c.xlsx",
    ]
    command = [sys.executable, "-X", "importtime", "-m", "spacy_admul", "analyze"]
    done = subprocess.run(
        [*command, STORED / "results.jsonl", *options], cwd=tmp_path, capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "polars" in imported
    assert not imported & {"spacy", "torch", "lemminflect"}


def test_a_missed_word_is_listed_added_and_saved(analyse):
    analyse(STORED / "results.jsonl", "--all-uses", "flood", "-o", "uses.csv")
    missed, marked = rows("uses.csv")
    assert (missed["left_context"], missed["marked"]) == ("The café by the river", "0")
    assert marked["marked"] == "1"
    with open("edited.csv", "w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, missed, delimiter=";")
        writer.writeheader()
        writer.writerow(missed | {"id": 7, "keep": 1})
    edits = ["--corrections", "edited.csv", "--encoding", "cp1252"]
    analyse(STORED / "results.jsonl", *edits, "-o", "corrected.parquet")
    analyse("corrected.parquet", "--summary", "rates.csv", "--words", "content")
    first = rows("rates.csv")[0]
    assert (first["n_metaphors"], first["selection"]) == (
        "2",
        "content",
    )
    note = methods("rates.csv")
    assert (note["n_corrections"], note["unit"], note["seed"]) == (1, "text", 0)
    assert "spacy-admul 0.1.1 with the weights 'fast'" in note["text"]


def test_without_an_output_the_rates_are_printed(analyse):
    printed = analyse(STORED / "results.jsonl", STORED / "results.parquet", "--by", "party").stdout
    assert printed.splitlines()[2].split() == ["Left", "2", "20", "4", "200.0"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--words vivid", "Tag the texts again"),
        ("--about x=plan", "Tag the texts again"),
        ("--by metaphor_domain --summary s.csv", "Tag the texts again"),
        ("--words striking", "one of all, content, vivid"),
        ("--compare c.csv", "needs groups"),
        ("--by side --summary s.csv", "no column 'side' for --by.*id, party, date"),
        ("--unit who --summary s.csv", "no column 'who' for --unit"),
        ("--by party -o lines.csv", "Add --summary"),
        ("--all-uses flood", "Add -o"),
        ("--corrections none.csv", "no table"),
        ("-o out.conllu", "picks the format"),
        ("missing.jsonl", "no file"),
    ],
)
def test_refusals_leave_nothing(analyse, tmp_path, options, message):
    with pytest.raises(AdmulError, match=message):
        analyse(STORED / "results.jsonl", *options.split())
    assert not list(tmp_path.iterdir())
