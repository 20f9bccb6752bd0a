"""Progress for the λ schedule, and checkpoints from which `spacy train` resumes.

spaCy's loop always starts at step 0. So a resumed run walks through the finished steps with
the detector paused, which brings the data stream and the schedules to the same point.
It repeats two of them for real, from their checkpoints: the best step, so that spaCy's
model-best is as it was, and the last.
"""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import torch
from spacy.language import Language
from spacy.training.loggers import console_logger_v3
from spacy.util import registry

from spacy_admul.errors import AdmulError
from spacy_admul.files.staging import finished_files, staged


class _Progress:
    def __init__(self, folder: str | None, every: int) -> None:
        self._root = Path(folder) if folder else None
        self._every = every
        self._best_score = -1.0

    def __call__(self, nlp: Language, info: dict[str, Any]) -> None:
        step = info["step"]
        if step == 0:
            self._start(nlp)
        for detector in self._detectors:
            detector.progress = step / max(1, self._settings["max_steps"])
        if self._root:
            self._keep_or_replay(nlp, step)

    def _start(self, nlp: Language) -> None:
        # Every spaCy pipeline imports this module as an entry point, so it has to stay light.
        from spacy_admul.pipeline.detector import MetaphorDetector

        config = nlp.config.interpolate()
        self._settings = config["training"]
        self._detectors = [
            pipe
            for name, pipe in nlp.pipeline
            if isinstance(pipe, MetaphorDetector)
            and name not in self._settings["frozen_components"]
        ]
        if self._root:
            trained = [name for name, pipe in nlp.pipeline if getattr(pipe, "is_trainable", False)]
            if len(set(trained) - set(self._settings["frozen_components"])) != 1:
                raise AdmulError("Checkpoints can resume a detector that is trained alone only.")
            self._folder = self._root / _fingerprint(config)
            self._folder.mkdir(parents=True, exist_ok=True)
            self._replayed = sorted(int(path.stem) for path in finished_files(self._folder, ".pt"))
            self._best_step: int | None = None
            if self._replayed:
                print(f"Resuming from step {self._replayed[-1]}.")

    def _keep_or_replay(self, nlp: Language, step: int) -> None:
        (detector,) = self._detectors
        trainer = detector.start_training()
        frequency = self._settings["eval_frequency"]
        if step and (step - 1) % frequency == 0 and not detector.paused:
            scores = nlp.meta.get("performance", {})
            weights = self._settings["score_weights"]
            score = sum(scores.get(key, 0) * weight for key, weight in weights.items() if weight)
            if score >= self._best_score:
                self._best_score, self._best_step = score, step - 1
        path = self._folder / f"{step}.pt"
        if step in self._replayed:
            detector.paused = False
            trainer.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
        elif self._replayed and step < self._replayed[-1]:
            # Not disabled: spaCy would forget the weights of the scores that went missing.
            detector.paused = True
        elif step and (step % frequency == 0 or step % self._every == 0):
            with staged(path) as draft:
                torch.save(trainer.state_dict(), draft)
            for old in finished_files(self._folder, ".pt"):
                if int(old.stem) not in (step, self._best_step):
                    old.unlink()


def _fingerprint(config: Any) -> str:
    """Checkpoints count only for the same settings and the same data, on any hardware."""
    hasher = hashlib.sha256(json.dumps(_without_hardware(config), sort_keys=True).encode())
    for path in map(Path, filter(None, config["paths"].values())):
        for file in [path] if path.is_file() else finished_files(path, ".spacy"):
            hasher.update(file.read_bytes())
    return hasher.hexdigest()[:16]


def _without_hardware(section: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _without_hardware(value) if isinstance(value, dict) else value
        for name, value in section.items()
        if name not in ("device", "precision", "gpu_allocator")
    }


@registry.callbacks("admul.progress.v1")
def report_progress(checkpoints: str | None = None, every: int = 200) -> Callable:
    """For `[training.before_update]`. With a `checkpoints` folder, an interrupted run resumes."""
    return _Progress(checkpoints, every)


@registry.loggers("admul.CheckpointLogger.v1")
def checkpoint_logger(checkpoints: str | None = None) -> Callable:
    """spaCy's console logger, silent on steps that a resumed run skips. It tidies up at the end."""

    def setup(nlp: Language, stdout: IO, stderr: IO) -> tuple[Callable, Callable]:
        log_step, finalize = console_logger_v3(progress_bar="train")(nlp, stdout, stderr)
        config = nlp.config.interpolate()
        last_step = config["training"]["max_steps"]
        steps_logged = 0

        def log(info: dict[str, Any] | None) -> None:
            nonlocal steps_logged
            steps_logged += 1
            log_step(info if info and info["losses"] else None)

        def finish() -> None:
            finalize()
            if checkpoints and steps_logged > last_step:
                shutil.rmtree(Path(checkpoints, _fingerprint(config)), ignore_errors=True)

        return log, finish

    return setup
