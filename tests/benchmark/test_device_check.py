import pytest
from typer.testing import CliRunner

from spacy_admul.benchmark.device_check import DeviceCheck, Finding
from spacy_admul.cli import app
from spacy_admul.runtime.trainer import Trainer


@pytest.fixture(scope="module")
def check(train, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    train(encoder, steps=5).get_pipe("admul").to_disk(folder)
    options = ["--device", "cpu", "--scale", "0.05", "--weights", str(folder), "--encoder", encoder]
    return lambda: CliRunner().invoke(app, ["check-gpu", *options])


def test_every_part_passes_on_the_cpu(check):
    result = check()
    assert result.exit_code == 0, result.output
    parts = [line.split(", ")[1].split(":")[0] for line in result.stdout.splitlines()[1:]]
    assert parts == ["agreement", "training", "training", "memory", "memory", "speed"]


def test_faults_are_named_and_the_other_parts_still_run(check, monkeypatch):
    monkeypatch.setattr(Trainer, "load_state_dict", lambda *_: None)
    monkeypatch.setattr("spacy_admul.runtime.memory._SIGNS", ())
    result = check()
    verdicts = [line.split()[0] for line in result.stdout.splitlines()[1:]]
    assert (result.exit_code, verdicts) == (1, ["ok", "ok", "FAILED", "FAILED", "ok"])


def test_multilingual_is_checked_for_agreement_alone(monkeypatch):
    for part in ("training", "memory", "speed"):
        monkeypatch.setattr(DeviceCheck, part, lambda _: [Finding(True, "")])
    monkeypatch.setattr(DeviceCheck, "agreement", lambda _: [Finding(False, "a gap")])
    result = CliRunner().invoke(app, ["check-gpu", "--device", "cpu"])
    lines = result.stdout.splitlines()[1:]
    models = [line.split()[1] for line in lines]
    assert models == ["fast,"] * 4 + ["accurate,"] * 4 + ["multilingual,"]
    assert result.exit_code == 1 and lines[-1].endswith("a gap")
