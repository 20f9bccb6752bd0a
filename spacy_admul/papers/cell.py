"""One run of a grid: `spacy train`'s own loop, with a score after each epoch."""

import gc
import json
import math
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training
from spacy.util import registry
from thinc.api import Config, ConfigValidationError

from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.corpora.published.conversion import count
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import Outcomes
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.running import outcomes_on
from spacy_admul.evaluation.scores import METRICS, evaluate
from spacy_admul.files.staging import staged
from spacy_admul.papers.grid import FEWEST_STEPS, Cell
from spacy_admul.papers.mechanism import Mechanism
from spacy_admul.papers.splits import Splits, read_splits
from spacy_admul.pipeline.detector import detector_of
from spacy_admul.training.resume import checkpoint_logger

_LOGGER = "admul.EpochScores.v1"
# A shorter run starts again if it is interrupted: a checkpoint is three times the model's size.
_FEWEST_STEPS_TO_RESUME = 200


def run_cell(cell: Cell, work: Path, device: str) -> dict[str, Any]:
    """The cell's record. Interrupted, it resumes from what it left in `work`."""
    # The last cell's model and optimiser are in reference cycles, and hold gigabytes.
    gc.collect()
    started = time.process_time()
    splits = read_splits(cell)
    scratch = work / "unfinished"
    write_docbin(splits.train, scratch / "train.spacy")
    if cell.protocol.match_senses:
        write_docbin(splits.senses, scratch / "senses.spacy")
    try:
        config, steps_per_epoch = _training_config(cell, scratch, device)
        if not config["paths"]["checkpoints"]:
            for left in scratch.glob("*.json"):
                left.unlink()
        epochs = _EpochScores(cell, splits, scratch, work, steps_per_epoch)
        registry.loggers.register(_LOGGER, func=epochs.make_logger)
        with redirect_stdout(sys.stderr):
            nlp, _ = run_training(init_nlp(config), stdout=sys.stderr)
    except ConfigValidationError as error:
        raise AdmulError(str(error).strip()) from None
    detector = detector_of(nlp)
    history = list(epochs.history.values())
    chosen = _chosen(history)
    targets_per_step = count(splits.train)["labelled"] / steps_per_epoch
    record = {
        "encoder": detector.description.encoder,
        "seed": config["system"]["seed"],
        "device": str(detector.device),
        "dev_f1": [epoch["dev"] for epoch in history],
        "epoch": history[chosen]["epoch"],
        "scores": history[chosen]["scores"],
        "targets_per_second": round(targets_per_step * epochs.steps / epochs.seconds),
    }
    for name in cell.protocol.folds:
        by_epoch = {str(epoch["epoch"]): epoch["scores"][name]["f1"] for epoch in history}
        record["fold_f1_by_epoch"] = by_epoch
        record["best_epoch_on_test"] = {name: max(by_epoch.values())}
    if epochs.mechanism:
        record |= epochs.mechanism.finish()
    record["processor_seconds"] = round(time.process_time() - started)
    shutil.rmtree(scratch)
    return record


def _training_config(cell: Cell, scratch: Path, device: str) -> tuple[Config, int]:
    protocol, folder = cell.protocol, scratch.as_posix().replace("$", "$$")
    cell = cell.changed(
        {
            "paths.train": f"{folder}/train.spacy",
            "components.admul.device": device,
            # spaCy insists on scoring something. Our logger scores dev, on its targets alone.
            "paths.dev": f"{folder}/train.spacy",
            "corpora.dev.limit": 1,
            "training.score_weights": dict.fromkeys(["metaphor_f", "metaphor_p", "metaphor_r"]),
            "training.logger.@loggers": _LOGGER,
        }
    )
    if protocol.match_senses:
        cell = cell.changed({"paths.senses": f"{folder}/senses.spacy"})
    reader = registry.resolve({"reader": cell.config.interpolate()["corpora"]["train"]})["reader"]
    steps_per_epoch = reader.steps_per_epoch()
    steps = protocol.steps or protocol.epochs * steps_per_epoch
    rate = cell.config["training"]["optimizer"].get("learn_rate")
    is_slanted = isinstance(rate, dict) and rate.get("@schedules") == "slanted_triangular.v1"
    if steps < FEWEST_STEPS and is_slanted:
        raise AdmulError(f"The slanted schedule needs {FEWEST_STEPS} steps, but there are {steps}.")
    schedule = {
        "training.max_steps": steps,
        "training.eval_frequency": (
            steps_per_epoch if protocol.first_scored_epoch and not protocol.steps else steps
        ),
        "paths.checkpoints": f"{folder}/checkpoints" if steps >= _FEWEST_STEPS_TO_RESUME else None,
    }
    if protocol.warmup:
        schedule["training.optimizer.learn_rate.warmup_steps"] = round(protocol.warmup * steps)
    return cell.changed(schedule).config, steps_per_epoch


def _chosen(history: Sequence[dict[str, Any]]) -> int:
    """The first epoch with the best score on dev, or the last if there is no dev."""
    if history[-1]["dev"] is None:
        return len(history) - 1
    return max(range(len(history)), key=lambda epoch: history[epoch]["dev"])


class _EpochScores:
    """Times the steps and scores the epochs, from the place of spaCy's logger."""

    def __init__(
        self, cell: Cell, splits: Splits, scratch: Path, work: Path, steps_per_epoch: int
    ) -> None:
        self._steps_per_epoch, path = steps_per_epoch, scratch / "epochs.json"
        self.mechanism = Mechanism(cell, scratch) if cell.protocol.mechanism else None
        self._protocol, self._splits, self._path, self._work = cell.protocol, splits, path, work
        self.history = json.loads(path.read_bytes()) if path.is_file() else {}
        self.steps, self.seconds = 0, 0.0

    def make_logger(self, checkpoints: str | None) -> Callable:
        def setup(nlp: Language, stdout: IO, stderr: IO) -> tuple[Callable, Callable]:
            log_step, finish = checkpoint_logger(checkpoints)(nlp, stdout, stderr)
            last_step: float | None = None
            if self.mechanism:
                self.mechanism.start(nlp)

            def log(info: dict[str, Any] | None) -> None:
                nonlocal last_step
                # The first step loads the data, and a resumed run passes over the finished ones.
                if last_step and not detector_of(nlp).paused:
                    self.steps += 1
                    self.seconds += time.perf_counter() - last_step
                    if info and str(info["step"]) not in self.history:
                        self._score(nlp, info["step"])
                dev = self.history.get(str(info["step"]), {}).get("dev") if info else None
                log_step(info and info | {"score": dev or 0.0})
                last_step = time.perf_counter()

            return log, finish

        return setup

    def _score(self, nlp: Language, step: int) -> None:
        dev, number = self._splits.dev, math.ceil(step / self._steps_per_epoch)
        if not self._protocol.steps and number < (self._protocol.first_scored_epoch or 0):
            return
        epoch: dict[str, Any] = {
            "epoch": number,
            "dev": round(outcomes_on(nlp, dev).metrics()["f1"], 4) if dev else None,
            "scores": {},
        }
        self.history[str(step)] = epoch
        is_best = _chosen(list(self.history.values())) == len(self.history) - 1
        # The paper's rule for folds needs every epoch's score on test.
        for name, sentences in self._splits.tests.items():
            if is_best or name in self._protocol.folds:
                outcomes = outcomes_on(nlp, sentences)
                epoch["scores"] |= _scores(name, outcomes, sentences)
                if is_best and self._protocol.submission:
                    write_submission(outcomes, sentences, self._work / f"{name}.csv")
        with staged(self._path) as draft:
            draft.write_text(json.dumps(self.history), "utf-8")


def _scores(name: str, outcomes: Outcomes, sentences: Sequence[Sentence]) -> dict[str, Any]:
    report = evaluate(outcomes, sentences)
    return {name: {metric: round(report["overall"][metric] or 0, 4) for metric in METRICS}} | {
        f"{name}: {group}": {"f1": round(summary["f1"] or 0, 4)}
        for breakdown in report["by"].values()
        for group, summary in breakdown.items()
    }


def write_submission(outcomes: Outcomes, sentences: Sequence[Sentence], path: Path) -> None:
    """The shared task's format: `text_sentence_position,mark`, with positions from 1."""
    ids = [
        f"{sentence.meta['doc']}_{sentence.meta['sentence']}_{i}"
        for sentence in sentences
        for i, label in enumerate(sentence.labels, 1)
        if label is not None
    ]
    lines = (f"{word},{mark}\n" for word, mark in zip(ids, outcomes.marked, strict=True))
    path.write_text("".join(lines), "utf-8")
