"""The command with the shipped weights. tests/jobs covers its options with a stand-in model."""

import errno
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul import __version__
from spacy_admul.cli import app, main

ROOT = Path(__file__).parents[2]
TEXT = "The scandal rocked the government. The cat sat on the mat."


def test_a_file_is_tagged_and_the_run_is_described(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text\n007,{TEXT}\n")
    out = tmp_path / "out.jsonl"
    arguments = ["predict", str(tmp_path / "a.csv"), "-o", str(out), "--words", "content"]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    record = json.loads(out.read_text())
    assert (record["id"], record["n_words"]) == ("007", 11)
    found = {m["text"]: (m["lemma"], m["pos"], m["sentence"]) for m in record["metaphors"]}
    assert found["rocked"] == ("rock", "VERB", [0, 34])
    assert "cat" not in found
    settings = json.loads((tmp_path / "out.jsonl.run.json").read_text())["settings"]
    assert (settings["weights"], settings["words"]) == ("fast", "content")
    assert settings["weights_hash"] and 0 < settings["threshold"] < 1


def test_a_terminal_gets_highlighted_text():
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "spacy_admul", "predict", "--text", TEXT]
    subprocess.run(command, stdout=terminal, env=os.environ | {"NO_COLOR": "1"}, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "scandal \x1b[1;4mrocked\x1b[0m the" in shown


def test_a_mistake_ends_in_a_message_and_a_failing_exit_code(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["spacy-admul", "predict", "--text", "a", "--threshold", "2"])
    with pytest.raises(SystemExit) as stopped:
        main()
    assert stopped.value.code == 1
    assert capsys.readouterr().err.startswith("Error: threshold")


def run_main(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["spacy-admul", *arguments])
    with pytest.raises(SystemExit) as stopped:
        main()
    return stopped.value.code, "".join(capsys.readouterr())


def test_version_and_help(monkeypatch, capsys):
    assert run_main(monkeypatch, capsys, "--version") == (0, f"spacy-admul {__version__}\n")
    assert "Long runs" in run_main(monkeypatch, capsys, "predict", "-h")[1]
    assert "--compare" in run_main(monkeypatch, capsys, "analyze", "-h")[1]


def test_help_imports_nothing_slow():
    code = "import sys, spacy_admul.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"spacy", "torch", "numpy", "polars"} & set(loaded)


def test_typer_is_told_to_leave_wildcards_alone(monkeypatch):
    options = {}
    monkeypatch.setattr("spacy_admul.cli.app", options.update)
    main()
    assert options["windows_expand_args"] is False


def test_the_systems_errors_are_in_our_words(monkeypatch, capsys):
    def fill_the_disk(job):
        raise OSError(errno.ENOSPC, "No space left on device", "out.csv")

    monkeypatch.setattr("spacy_admul.jobs.run.run", fill_the_disk)
    code, message = run_main(monkeypatch, capsys, "predict", "--text", "a")
    assert code == 1 and message.startswith("Error: out.csv: the disk is full")


def printed(*arguments):
    result = CliRunner().invoke(app, ["predict", *map(str, arguments)], catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_markup_and_joined_words_get_the_marks_of_their_twins():
    names = ["html-tags-in-text.csv", "citations.txt", "soft-hyphen.txt", "markup.csv"]
    names += ["dashes.txt", "dashes-ascii.txt", "no-space.txt"]
    tagged, twin, cited, hyphen, *rest = printed(*(ROOT / "tests/jobs/cases" / n for n in names))

    def marks(record, *keys):
        return [tuple(metaphor[key] for key in keys) for metaphor in record["metaphors"]]

    assert marks(tagged, "lemma", "score") == marks(twin, "lemma", "score") != []
    assert marks(cited, "text", "start", "end") == [("soared", 7, 13), ("collapsed", 24, 33)]
    assert marks(hyphen, "lemma", "start", "end") == [("undermine", 12, 23)]
    assert [marks(record, "lemma") for record in rest] == [[("soar",), ("collapse",)]] * 6


def test_the_manuals_record(tmp_path):
    """With ADMUL_REWRITE_DOCS=1 this writes the sample, as new weights require."""
    page = ROOT / "docs/command-line.md"
    manual = page.read_text("utf-8")
    table, shown = re.search(r"```csv\n(.*?)```.*?```json\n(.*?)\n```", manual, re.DOTALL).groups()
    (tmp_path / "posts.csv").write_text(table)
    [record] = printed(tmp_path / "posts.csv", "--precision", "float32")
    if os.environ.get("ADMUL_REWRITE_DOCS"):
        new = re.sub(r', (?="(?:metaphors|score|sentences)")', ",\n ", json.dumps(record))
        page.write_text(manual.replace(shown, new), "utf-8")
        shown = new
    expected = json.loads(shown, parse_float=lambda x: pytest.approx(float(x), abs=1e-3))
    assert record == expected
