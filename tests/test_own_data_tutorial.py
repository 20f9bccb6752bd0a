"""Runs the commands of tutorial-own-data.md, as written, on a copy of the example files."""

import json
import re
import shlex
import shutil
from pathlib import Path

from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.coding.sheet import read_contexts
from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.tables.table import read_table

DOCS = Path(__file__).parents[1] / "docs"


def test_own_data_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))
    page = (DOCS / "tutorial-own-data.md").read_text("utf-8")
    printed = ""
    for command in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        program, *arguments = shlex.split(command)
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert (program, result.exit_code) == ("spacy-admul", 0), result.output
        printed += result.output

    for name in ("check", "correct"):
        drawn, coded = Path(f"{name}.xlsx"), Path(f"{name}-coded.csv")
        assert read_contexts(drawn) == read_contexts(coded)
        assert read_table(drawn).header == read_table(coded).header
    shown = re.findall(r"^\| (?:sentence_no|3) .*", page, re.MULTILINE)
    rows = [",".join(cell.strip() for cell in line.split("|")[1:-1]) for line in shown]
    assert len(rows) == 3 and set(rows) <= set(Path("check-coded.csv").read_text().splitlines())

    assert "label_a / label_b: vividness" in printed
    assert ("vividness, on 99 words" in printed) != ("outputs not scored" in printed)
    coders = json.loads(Path("scores.json").read_text("utf-8"))["coders"]
    assert all(0 < x["kappa"] < 1 for x in coders["agreement"][:1] + coders["output_agreement"])
    assert "my-weights" in Path("report.html.run.json").read_text("utf-8")
    assert len(read_docbin(Path("train.spacy"))) == 20
