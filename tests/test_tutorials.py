"""Runs the corpus tutorial's commands as written, and checks the tables that it shows."""

import os
import re
import shlex
import shutil
import zipfile
from itertools import cycle
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.tables.table import read_table

DOCS = Path(__file__).parents[1] / "docs"
PAGE = DOCS / "tutorial-corpus.md"
CORPUS = Path(os.environ.get("ADMUL_ASSETS", ""), "nltk_data/corpora/state_union.zip").absolute()
SAMPLE = re.compile(r"<!-- (\S+) -->\n(\|.*\|)\n.*\n((?:\|.*\n)*)")


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))


def follow():
    for command in re.findall(r"^spacy-admul (.*)", PAGE.read_text("utf-8"), re.MULTILINE):
        result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == 0, result.output


def rows(name):
    table = read_table(Path(name))
    return [dict(zip(table.header, row.cells, strict=True)) for row in table.rows]


def test_the_commands_on_stand_ins_for_the_addresses():
    Path("corpora/state_union").mkdir(parents=True)
    for row, speech in zip(rows("addresses.csv"), cycle(sorted(Path("speeches").iterdir()))):
        text = speech.read_text("utf-8") + " We will fight inflation."
        Path("corpora/state_union", row["id"]).write_text(text, "utf-8")
    follow()

    rates = rows("rates.csv")
    assert [(row["about"], row["party"], row["n_docs"]) for row in rates] == [
        (about, *group)
        for about in ("", "economy")
        for group in (("Democratic", "29"), ("Republican", "36"))
    ]
    war = [
        row for row in rows("differences.xlsx") if (row["about"], row["item"]) == ("economy", "WAR")
    ]
    assert sorted((row["n_units"], row["n_texts"]) for row in war) == [("5", "29"), ("6", "36")]
    assert rows("corrected.xlsx") == rows("differences.xlsx")
    assert {row["year:decade"] for row in rows("decades.csv")} == {
        f"{y}s" for y in range(1940, 2001, 10)
    }
    assert sum(row["word"] == "fight" for row in rows("uses.xlsx")) >= 65


@pytest.mark.skipif(not CORPUS.is_file(), reason="ADMUL_ASSETS has no State of the Union texts")
def test_the_tables_shown_are_those_of_the_real_corpus():
    zipfile.ZipFile(CORPUS).extractall("corpora")
    follow()

    def fresh(sample):
        found = rows(sample[1])
        if "kind" in found[0]:
            found = [row for row in found if row["about"] and row["kind"] == "domain"][:6]
        names = sample[2].strip("| ").split(" | ")
        body = "".join(f"| {' | '.join(row[name] for name in names)} |\n" for row in found)
        return sample[0].removesuffix(sample[3]) + body

    page = PAGE.read_text("utf-8")
    if os.environ.get("ADMUL_REWRITE_DOCS"):
        PAGE.write_text(page := SAMPLE.sub(fresh, page), "utf-8")
    assert SAMPLE.subn(fresh, page) == (page, 2)
