"""`predict` is tagging followed by `analyse`."""

import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.jobs import foresight, tagging
from spacy_admul.records.record import read_records

CASES = Path(__file__).parent / "cases"


def analyse(*words):
    return CliRunner().invoke(app, ["analyse", *words], catch_exceptions=False)


def column(name, title):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return [row[title] for row in csv.DictReader(file)]


def test_both_commands_give_the_same_tables(predict, posts, write):
    write("own.csv", "word,domain\nflood,deluge\n")
    write("edits.csv", "id,start,end,keep\n0001,7,13,0\n0002,0,6,1\n")
    options = [
        "--by",
        "group",
        "--about",
        "wet=flood",
        "--domains",
        "own.csv",
        "--corrections",
        "edits.csv",
    ]
    predict(posts, "-o", "results.jsonl")
    predict(posts, *options, "-o", "a.csv", "--summary", "as.csv", "--compare", "ac.csv")
    analyse("results.jsonl", *options, "-o", "b.csv", "--summary", "bs.csv", "--compare", "bc.csv")
    for kind in ("", "s", "c"):
        assert Path(f"a{kind}.csv").read_bytes() == Path(f"b{kind}.csv").read_bytes()
        notes = [json.loads(Path(f"{x}{kind}.csv.run.json").read_bytes())["methods"] for x in "ab"]
        assert notes[0] == notes[1] and notes[0]["n_corrections"] == 2
    assert set(column("a.csv", "metaphor_domain")) == {"DELUGE"}
    predict(posts, *options[4:], "-o", "corrected.jsonl")
    marks = [record["metaphors"] for record in read_records(Path("corrected.jsonl"))]
    assert [len(found) for found in marks[:3]] == [2, 1, 3] and marks[1][0]["domain"] == "DELUGE"


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_saved_results_hold_every_mark(predict, name):
    options = ["--words", "vivid", "--summary", "rates.csv", "-o", name]
    predict("--text", "Prices soared, and rose.", *options)
    (record,) = read_records(Path(name))
    assert [metaphor["vivid"] for metaphor in record["metaphors"]] == [True, False]
    assert column("rates.csv", "n_metaphors") == ["1"]


@pytest.mark.parametrize(
    ("name", "by", "groups"),
    [
        ("two-digit-year-month-name", "date:year", ["1961"]),
        ("date-yyyymm", "date:year", ["2011", "2012"]),
        ("late-bad-date", "date:year", ["", "2024"]),
        ("group-nfc-nfd", "party", ["Fianna Fáil"]),
        ("group-case", "party", ["Labour"]),
    ],
)
def test_untidy_groups(predict, name, by, groups):
    predict(CASES / f"{name}.csv", "--by", by, "--summary", "rates.csv")
    assert column("rates.csv", by) == groups
    assert predict.messages.count("put in the empty group") == ("" in groups)


def test_foreign_texts_are_out_of_the_rates_and_counted(predict, write):
    german = "Die Preise sind im letzten Jahr stark gestiegen und alle klagen über die flood"
    write("a.csv", f"text,side\nPrices soared.,a\nA flood came.,a\n,a\n{german},a\n")
    predict("a.csv", "-o", "results.jsonl")
    options = ["--by", "side", "--summary", "rates.csv", "--all-uses", "flood", "-o", "uses.csv"]
    assert "1 text left out of the rates" in analyse("results.jsonl", *options).stderr
    assert column("rates.csv", "n_docs") == ["3"] and len(column("uses.csv", "id")) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--by day:month", "day first or month first"),
        ("--by text_id:year", "isn't a date"),
        ("--by day --unit speaker", "no column 'speaker'"),
        ("--corrections a.csv", "found no start column"),
        ("--domains a.csv", "found no word column"),
    ],
)
def test_a_wrong_question_is_refused_before_the_model_loads(
    predict, write, monkeypatch, options, message
):
    monkeypatch.delattr(tagging, "load_pipeline")
    write("a.csv", "id,text_id,day,text\n1,x,01/02/2024,Hi\n")
    write("b.csv", Path("a.csv").read_text())
    assert message in predict.error("b.csv", "--summary", "rates.csv", *options.split())


@pytest.mark.parametrize("options", ["--words vivid", "--by metaphor_domain"])
def test_weights_that_lack_an_output_are_refused(predict, options):
    assert "needs weights" in predict.error(
        "--text", "Hi", "--summary", "s.csv", "--weights", "no-novelty", *options.split()
    )


@pytest.mark.parametrize(
    ("source", "output", "saved"),
    [("a.csv", "out.parquet", "out.parquet"), ("-", "out.xlsx", "out-results.jsonl")],
)
def test_a_late_fault_costs_no_tagging(predict, write, monkeypatch, source, output, saved):
    monkeypatch.setattr(foresight, "AHEAD_CHARACTERS", 0)
    table = write("a.csv", "day,text\n01/02/2024,Prices soared.\n03/02/2024,Hi\n").read_text()
    options = ["--input-format", "csv", "-o", output, "--summary", "rates.csv", "--by", "day:month"]
    assert f"analyse {saved}" in predict.error(source, *options, stdin=table)
    analyse(saved, "--summary", "rates.csv", "--by", "day:month:dmy")
    assert column("rates.csv", "n_metaphors") == ["1"]
