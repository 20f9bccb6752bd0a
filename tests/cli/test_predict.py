"""The command with the shipped weights. tests/jobs covers its options with a stand-in model."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app, main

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
