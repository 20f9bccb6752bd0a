"""What the adversary does in a run: its gradient at the encoder, and what a probe can tell."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from spacy.language import Language
from torch import Tensor

from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.staging import staged
from spacy_admul.outputs import METAPHOR
from spacy_admul.papers.grid import Cell
from spacy_admul.papers.splits import read_set
from spacy_admul.pipeline.detector import detector_of

# The shares of training at which one batch's gradients are taken apart.
_MOMENTS = (0.0, 0.1, 0.25, 0.5, 1.0)
_PROBE_SENTENCES, _PROBE_FOLDS, _PROBE_BATCH = 600, 10, 32


class Mechanism:
    """Watches spaCy's loop, and changes nothing in it. Its notes outlast an interruption."""

    def __init__(self, cell: Cell, scratch: Path) -> None:
        self._path = scratch / "mechanism.json"
        self._notes = json.loads(self._path.read_bytes()) if self._path.is_file() else {}
        self._tasks = [_one_target_each(read_set(cell, name)) for name in ("dev", "senses")]
        if (fewest := min(map(len, self._tasks))) < 2:
            raise AdmulError(f"The probe needs two sentences of each task, but one has {fewest}.")
        self._tasks = [task[:fewest] for task in self._tasks]

    def start(self, nlp: Language) -> None:
        self._detector = detector_of(nlp)
        self._trainer = self._detector.start_training()
        self._steps = nlp.config.interpolate()["training"]["max_steps"]
        self._watched = {round(moment * self._steps) for moment in _MOMENTS}
        if "probe" not in self._notes:
            self._notes = {"probe": {"before": self._probe()}, "gradients": {}}
        heads = self._trainer.module.heads
        heads.on_losses = self._take_apart
        # The states that the discriminators get, and those that the global one reads.
        self._before: list[Tensor] = []
        self._after: list[Tensor] = []
        heads.discriminators.register_forward_pre_hook(lambda _, x: self._before.append(x[0]))
        heads.discriminators.overall.register_forward_pre_hook(
            lambda _, x: self._after.append(x[0])
        )

    def finish(self) -> dict[str, Any]:
        return {
            "probe": self._notes["probe"] | {"after": self._probe()},
            "gradients": list(self._notes["gradients"].values()),
        }

    def _take_apart(self, terms: dict[str, Tensor]) -> None:
        before, after, self._before, self._after = self._before, self._after, [], []
        progress = self._detector.progress
        if (
            step := round(progress * self._steps)
        ) not in self._watched or METAPHOR.name not in terms:
            return
        main = self._at_encoder([terms[METAPHOR.name]])
        note = {"progress": progress}
        if tasks := [term for name, term in terms.items() if name.startswith("task:")]:
            note["senses"] = _size(self._at_encoder(tasks), main)
        if before:
            applied = self._at_encoder([terms["global"]])
            adversary = applied + self._at_encoder([terms["local"]])
            note["adversary"] = _size(adversary, main)
            if weight := self._detector.loss_weights.global_discriminator:
                note["global_loss"] = terms["global"].item() / weight
            if applied.any():
                # What the encoder would get without the reversal layer between the two.
                plain = self._at_encoder(before, _gradients([terms["global"]], after))
                note["factor"] = float((applied * plain).sum() / plain.square().sum())
        self._notes["gradients"][str(step)] = {name: round(x, 4) for name, x in note.items()}
        with staged(self._path) as draft:
            draft.write_text(json.dumps(self._notes), "utf-8")

    def _at_encoder(
        self, outputs: Sequence[Tensor], incoming: Sequence[Tensor] | None = None
    ) -> Tensor:
        """The gradient of all the encoder's trained parameters, as one vector."""
        parameters = [p for p in self._trainer.module.encoder.parameters() if p.requires_grad]
        return torch.cat([part.flatten() for part in _gradients(outputs, parameters, incoming)])

    def _probe(self) -> list[float]:
        """Each fold's accuracy, for a fresh linear classifier of the task. Chance is a half."""
        features = np.concatenate([self._features(task) for task in self._tasks])
        size = len(self._tasks[0])
        probe = make_pipeline(StandardScaler(), LogisticRegression(alpha=100, max_iter=1000))
        folds = StratifiedKFold(min(_PROBE_FOLDS, size))
        return cross_val_score(probe, features, np.repeat([0, 1], size), cv=folds).round(4).tolist()

    @torch.no_grad()
    def _features(self, targets: Sequence[tuple[list[str], int]]) -> np.ndarray:
        """What the discriminators read of each target."""
        module, rows = self._trainer.module.eval(), []
        for start in range(0, len(targets), _PROBE_BATCH):
            batch = targets[start : start + _PROBE_BATCH]
            wanted = np.concatenate([np.arange(len(words)) == at for words, at in batch])
            pieces = self._detector.predictor.splitter([words for words, _ in batch], wanted=wanted)
            with self._trainer.forward_pass():
                _, judged = module(pieces)
            rows.append(judged.float().cpu().numpy()[wanted])
        return np.concatenate(rows)


def _one_target_each(sentences: list[Sentence]) -> list[tuple[list[str], int]]:
    """So that no sentence is on both sides of the probe's split. Every run gets the same ones."""
    rng = random.Random(0)
    targets = {
        tuple(sentence.words): (sentence.words, rng.choice(labelled))
        for sentence in sentences
        if (labelled := [i for i, label in enumerate(sentence.labels) if label is not None])
    }
    return rng.sample(list(targets.values()), min(len(targets), _PROBE_SENTENCES))


def _gradients(
    outputs: Sequence[Tensor], inputs: Sequence[Tensor], incoming: Sequence[Tensor] | None = None
) -> tuple[Tensor, ...]:
    return torch.autograd.grad(outputs, inputs, incoming, retain_graph=True, materialize_grads=True)


def _size(gradient: Tensor, unit: Tensor) -> float:
    return float((gradient.square().sum() / unit.square().sum()).sqrt())
