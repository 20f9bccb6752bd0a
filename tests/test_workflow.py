"""`spacy project run all`, at toy size."""

import json
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from spacy.cli.find_threshold import find_threshold
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_admul.cli import app, workflow
from spacy_admul.training.project import project_folder


@pytest.mark.parametrize("is_windows", [False, True])
def test_a_path_keeps_its_spaces(is_windows, monkeypatch):
    path, published = "C:/new models/test", []
    project = load_project_config(project_folder(), overrides={"vars.weights": path})
    (script,) = next(c["script"] for c in project["commands"] if c["name"] == "publish-accurate")
    monkeypatch.setattr(workflow, "score", lambda *_: None)
    monkeypatch.setattr(workflow, "publish", lambda *arguments: published.append(arguments[3]))
    CliRunner().invoke(app, shlex.split(script, posix=not is_windows)[3:], catch_exceptions=False)
    assert published == [Path(path, "accurate")]


@pytest.mark.usefixtures("assets")
def test_the_whole_workflow(encoder, tmp_path):
    encoder = str(shutil.copytree(encoder, tmp_path / "my encoder"))

    def spacy(*arguments):
        command = [sys.executable, "-m", "spacy", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    CliRunner().invoke(app, ["fetch", "project", "--to", str(tmp_path)], catch_exceptions=False)
    steps = "--training.max_steps 200 --training.eval_frequency 200"
    steps += " --training.optimizer.learn_rate.initial_rate 0.003"
    steps += " --training.optimizer.learn_rate.warmup_steps 5"
    run_all = ["project", "run", "all", ".", "--vars.limit", "40", "--vars.encoder", encoder]
    spacy(*run_all, "--vars.overrides", f" {steps}")

    scores = json.loads((tmp_path / "training/base/scores.json").read_text("utf-8"))
    assert scores["sets"]["MOH-X"]["overall"]["n_words"] == 40
    assert scores["vivid"]["domain"]["n_words"] == 40
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert any(name.endswith("admul/model.safetensors") for name in archive.namelist())
        metadata = next(name for name in archive.namelist() if name.endswith("METADATA"))
        assert b"Requires-Dist: spacy-admul" in archive.read(metadata).replace(b"_", b"-")
    assert spacy(*run_all, "--vars.overrides", f" {steps}").count("Skipping") == 4

    pipeline, dev = tmp_path / "training/base/pipeline", tmp_path / "corpus/vua/dev.spacy"
    # It has learned its forty sentences, on which it starts at 0.23.
    spacy("evaluate", pipeline, "corpus/vua/train.spacy", "--output", "train.json")
    assert json.loads((tmp_path / "train.json").read_text("utf-8"))["metaphor_best_f"] > 0.6
    _, _, by_threshold = find_threshold(
        str(pipeline), dev, "admul", "threshold", "metaphor_r", n_trials=2
    )
    assert by_threshold == {0: 1, 1: 0}
