import shutil
from statistics import mean

import pytest

from spacy_admul.model import adversary
from spacy_admul.pipeline.shim import AdmulShim

WATCHED = {
    "config": "paper.cfg",
    "steps": 20,
    "choose_epoch": False,
    "mechanism": True,
    "components.admul.precision": "float32",
    "tests": {"Toy": "corpus/mohx.spacy"},
}


def test_the_encoder_gets_minus_lambda_times_the_gradient(small_grid, experiment, records):
    small_grid(table=WATCHED | {"rows": {"Plain": {}}})
    assert "Training done: 10%; The paper's λ: 0.42; Measured factor: -0.42" in experiment()
    (record,) = records()
    factors = [note["factor"] for note in record["gradients"]]
    assert factors == pytest.approx([-0.1, -0.4235, -0.6938, -0.7906, -0.8], abs=1e-3)
    assert all(note["adversary"] > 0 and note["senses"] > 0 for note in record["gradients"])
    # Untrained, a discriminator is at chance.
    assert record["gradients"][0]["global_loss"] == pytest.approx(0.69, abs=0.1)


def test_a_broken_reversal_shows(small_grid, experiment, records, monkeypatch):
    monkeypatch.setattr(adversary, "reverse_gradient", lambda states, _: states.clone())
    small_grid(table=WATCHED | {"rows": {"Plain": {}}})
    experiment()
    assert [note["factor"] for note in records()[0]["gradients"]] == pytest.approx([1] * 5)


def test_the_probe_finds_only_what_tells_the_tasks_apart(small_grid, experiment, records):
    same = {"paths.senses": "corpus/mohx.spacy"}
    small_grid(table=WATCHED | {"steps": 1, "rows": {"Same": same, "Other": {}}})
    experiment()
    same, other = (mean(record["probe"]["before"]) for record in records())
    assert same == 0.5 < other


def test_watching_changes_nothing_and_outlasts_an_interruption(
    small_grid, experiment, records, monkeypatch
):
    monkeypatch.setattr("spacy_admul.papers.cell._FEWEST_STEPS_TO_RESUME", 0)
    by_epoch = {"steps": None, "epochs": 2, "choose_epoch": True, "training.batcher.size": 48}
    small_grid(table=WATCHED | by_epoch | {"rows": {"On": {}, "Off": {"mechanism": False}}})
    losses, learn, stop_at = [], AdmulShim.learn, None

    def noted(shim, examples):
        if len(losses) == stop_at:
            raise KeyboardInterrupt
        losses.append(learn(shim, examples))
        return losses[-1]

    monkeypatch.setattr(AdmulShim, "learn", noted)
    experiment()
    n_steps, unbroken = len(losses) // 2, records()[0]
    assert losses[:n_steps] == losses[n_steps:]

    shutil.rmtree("docs")
    losses, stop_at = [], n_steps - 2
    experiment("--row", "On")
    losses, stop_at = [], None
    experiment("--row", "On")
    assert len(losses) < n_steps
    assert all(records()[0][name] == unbroken[name] for name in ("probe", "gradients"))
