"""The manual's Python examples print what their comments say, and its links lead somewhere."""

import csv
import os
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples(code, capsys):
    if re.search('"(multilingual|admul_paraphrase)"', code) and not os.getenv("ADMUL_DOWNLOAD"):
        pytest.skip("downloads a large encoder")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_command_gives_what_it_shows(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    pattern = r"```console\n\$ spacy-admul (.*?)\n\$ cat (.*?)\n(.*?)```"
    command, file, shown = re.search(pattern, PAGES[0].read_text("utf-8"), re.DOTALL).groups()
    CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)

    def cells(table):
        found = [cell for row in csv.reader(table.splitlines()) for cell in row]
        return [float(cell) if cell.startswith("0.") else cell for cell in found]

    # The scores' last digits depend on the processor.
    assert cells(Path(file).read_text("utf-8-sig")) == pytest.approx(cells(shown), abs=0.02)
