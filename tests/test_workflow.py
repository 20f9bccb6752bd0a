"""`spacy project run all`, at toy size."""

import json
import subprocess
import sys
import zipfile

import pytest
from spacy.cli.find_threshold import find_threshold
from typer.testing import CliRunner

from spacy_admul.cli import app


@pytest.mark.usefixtures("assets")
def test_the_whole_workflow(encoder, tmp_path):
    def spacy(*arguments):
        command = [sys.executable, "-m", "spacy", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    CliRunner().invoke(app, ["fetch", "project", "--to", str(tmp_path)], catch_exceptions=False)
    steps = "--training.max_steps 6 --training.eval_frequency 3"
    run_all = ["project", "run", "all", ".", "--vars.limit", "40", "--vars.encoder", encoder]
    spacy(*run_all, "--vars.overrides", f" {steps}")

    scores = json.loads((tmp_path / "training/base/scores.json").read_text("utf-8"))
    assert scores["sets"]["MOH-X"]["overall"]["n_words"] == 40
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert any(name.endswith("admul/model.safetensors") for name in archive.namelist())
        metadata = next(name for name in archive.namelist() if name.endswith("METADATA"))
        assert b"Requires-Dist: spacy-admul" in archive.read(metadata).replace(b"_", b"-")
    assert spacy(*run_all, "--vars.overrides", f" {steps}").count("Skipping") == 4

    pipeline, dev = tmp_path / "training/base/pipeline", tmp_path / "corpus/vua/dev.spacy"
    spacy("evaluate", pipeline, dev, "--output", "dev.json")
    assert json.loads((tmp_path / "dev.json").read_text("utf-8"))["metaphor_best_f"] > 0
    _, _, by_threshold = find_threshold(
        str(pipeline), dev, "admul", "threshold", "metaphor_r", n_trials=2
    )
    assert by_threshold == {0: 1, 1: 0}
