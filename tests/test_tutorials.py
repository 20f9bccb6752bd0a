"""Runs the tutorials' commands, as written, on a copy of their example files."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.tables.table import read_table

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))

    def run_commands(page):
        blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
        printed = ""
        for command in "".join(blocks).splitlines():
            program, *arguments = shlex.split(command)
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert (program, result.exit_code) == ("spacy-admul", 0), result.output
            printed += result.output
        return printed

    return run_commands


def embedded(name):
    page = Path("report.html").read_text("utf-8")
    return json.loads(re.search(rf'<script id="{name}".*?>(.*?)</script>', page, re.DOTALL)[1])


def test_corpus_tutorial(follow):
    follow("tutorial-corpus.md")

    groups = embedded("groups")
    assert [group["values"] for group in groups] == [["government"], ["opposition"]]
    assert all(g["rate"]["ci_low"] < g["rate"]["per_1000"] < g["rate"]["ci_high"] for g in groups)

    concordance = read_table(Path("concordance.xlsx"))
    assert {"lemma", "score", "novelty", "side", "topic"} <= set(concordance.header)
    assert len(list(concordance.rows)) == sum(group["rate"]["n_metaphors"] for group in groups)

    rates = list(csv.DictReader(Path("rates.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["topic"], row["date:year"], row["n_docs"]) for row in rates] == [
        (topic, year, "5")
        for topic in ("health", "money", "transport")
        for year in ("2024", "2025")
    ]
