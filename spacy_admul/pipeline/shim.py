"""Holds the model for thinc: empty at first, then stored weights, then a module in training."""

import math
import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer, Shim
from thinc.util import get_torch_default_device

from spacy_admul.doc.corrections import words_as_read
from spacy_admul.doc.gold import wanted_tokens
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.model.heads import Heads, LossWeights, Targets
from spacy_admul.model.inputs import PieceSplitter
from spacy_admul.pipeline.targets import make_targets
from spacy_admul.runtime import modules
from spacy_admul.runtime.hardware import resolve_device
from spacy_admul.runtime.predictor import Predictor, make_engine
from spacy_admul.runtime.torch_engine import TorchEngine
from spacy_admul.runtime.trainer import Trainer
from spacy_admul.runtime.weights import Weights

_loading = threading.RLock()


def _reset_lock() -> None:
    global _loading
    _loading = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)


def split_sentences(docs: Sequence[Doc]) -> list[list[str]]:
    sentences = []
    for doc in docs:
        words = words_as_read(doc)
        sentences += [words[start:end] for start, end in sentence_bounds(doc)]
    return sentences


class AdmulShim(Shim):
    """The factory can't know whether tagging, training or loading follows, so all is lazy."""

    def __init__(self, loss_weights: LossWeights, freeze_embeddings: bool) -> None:
        super().__init__(None)
        self.loss_weights = loss_weights
        self.freeze_embeddings = freeze_embeddings
        self.source = "fast"
        self.device_name = "auto"
        self.precision = "auto"
        self.progress = 0.0
        self.is_trained = False
        self._weights: Weights | None = None
        self._splitter: PieceSplitter | None = None
        self._predictor: Predictor | None = None
        self.trainer: Trainer | None = None

    def __getstate__(self) -> dict[str, Any]:
        weights = self.snapshot() if self._weights else None
        unpicklable = dict.fromkeys(["_splitter", "_predictor", "trainer"])
        return vars(self) | unpicklable | {"_weights": weights}

    @property
    def device(self) -> torch.device:
        if self.device_name == "auto" and (spacys := get_torch_default_device()).type != "cpu":
            return spacys
        return resolve_device(self.device_name)

    @property
    def weights(self) -> Weights:
        """In training, the tensors here lag behind the module's: see `snapshot`."""
        with _loading:
            if self._weights is None:
                self._weights = Weights.load(self.source)
            return self._weights

    def set_weights(self, weights: Weights) -> None:
        self._weights = weights
        self._splitter = self._predictor = self.trainer = None

    def snapshot(self) -> Weights:
        if self.trainer is None:
            return self.weights
        return modules.snapshot(self.trainer.module, self.weights)

    def start_training(self, module: Any = None) -> Trainer:
        """Train `module`, or else go on from the weights."""
        if self.trainer is None:
            weights = self.weights
            if module is None:
                module = self._trainable_module()
            module.heads.add_tasks(self.loss_weights.tasks)
            self.trainer = Trainer(module, self.device, self.precision)
            self._predictor = None
            # Until it is calibrated on dev, undo the tilt that the class weight gives the logits.
            tilt = self.loss_weights.metaphor_class
            description = replace(
                weights.description,
                tasks=module.heads.tasks,
                has_spreads=False,
                slope=1.0,
                intercept=-math.log(tilt),
                threshold=1 / (1 + tilt),
                records={},
            )
            self._weights = replace(weights, description=description)
        return self.trainer

    def from_encoder(self, name: str, **settings: Any) -> None:
        module, weights = modules.from_encoder(
            name, tasks=list(self.loss_weights.tasks), **settings
        )
        self.set_weights(weights)
        self.start_training(self._freeze(module))

    def _trainable_module(self) -> Any:
        return self._freeze(modules.from_weights(self.weights, trainable=True))

    def _freeze(self, module: Any) -> Any:
        if self.freeze_embeddings:
            module.encoder.get_input_embeddings().requires_grad_(False)
        return module

    @property
    def splitter(self) -> PieceSplitter:
        if self._splitter is None:
            self._splitter = modules.make_splitter(self.weights)
        return self._splitter

    @property
    def predictor(self) -> Predictor:
        with _loading:
            if self._predictor is None:
                engine = (
                    TorchEngine(self.trainer.module, self.trainer.dtype)
                    if self.trainer
                    else make_engine(self.weights, self.device, self.precision)
                )
                self._predictor = Predictor(self.splitter, engine)
            return self._predictor

    def predict(self, docs: Sequence[Doc]) -> np.ndarray:
        wanted = None if self.weights.description.pair is None else wanted_tokens(docs)
        return self.predictor(split_sentences(docs), wanted)

    def learn(self, examples: Sequence[Example]) -> float:
        """Add the gradients of a batch, and return its loss."""
        trainer = self.start_training()

        def loss_of(batch: Sequence[Example]) -> torch.Tensor:
            targets = make_targets(batch, list(self.loss_weights.tasks))
            sentences = split_sentences([example.predicted for example in batch])
            pieces = self.splitter(sentences, wanted=targets.labelled.numpy())
            if not pieces.windows:
                return torch.zeros(())
            with trainer.autocast():
                states, judged = trainer.module(pieces)
            read = torch.from_numpy(np.flatnonzero(pieces.counts))
            return self._loss(trainer.module.heads, states[read], targets[read], judged[read])

        return trainer.backward(examples, loss_of)

    def _loss(
        self, heads: Heads, states: torch.Tensor, targets: Targets, judged: torch.Tensor
    ) -> torch.Tensor:
        targets = targets.to(states.device)
        terms = heads.losses(states, targets, self.loss_weights, self.progress, judged)
        self.is_trained = True
        description = self.weights.description
        description.has_novelty |= "novelty" in terms
        description.has_word_classes |= "word_class" in terms
        return sum(terms.values(), states.new_zeros(()))

    def finish_update(self, optimizer: Optimizer) -> None:
        # thinc's optimiser only supplies the settings, so that the config's schedules apply.
        if self.trainer:
            self.trainer.step(
                rate=optimizer.learn_rate,
                betas=(optimizer.b1, optimizer.b2),
                eps=optimizer.eps,
                decay=optimizer.L2,
                clip=optimizer.grad_clip,
            )

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device_name = "cpu" if device_type == "cpu" else f"cuda:{device_id}"
        if self._weights:
            self.set_weights(self.snapshot())

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.snapshot().to_files())

    def from_bytes(self, data: bytes) -> "AdmulShim":
        self.set_weights(Weights.from_files(srsly.msgpack_loads(data), "the serialised pipeline"))
        self.source, self.is_trained = "serialised", True
        return self

    def to_disk(self, path: str | Path) -> None:
        # A saved pipeline must load offline, but checkpoints needn't copy a frozen encoder.
        self.snapshot().save(Path(path), with_base=self.trainer is None)

    def from_disk(self, path: str | Path) -> "AdmulShim":
        self.set_weights(Weights.load(Path(path)))
        self.source, self.is_trained = str(path), True
        return self
