"""Holds the model for thinc: empty at first, then stored weights, then a module in training."""

import os
import threading
from collections.abc import Callable, Sequence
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

from spacy_admul.doc.gold import wanted_tokens
from spacy_admul.doc.respelling import words_as_read
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.model.admul import AdMul
from spacy_admul.model.heads import Heads, Targets
from spacy_admul.model.inputs import PieceSplitter
from spacy_admul.pipeline.lessons import Lessons
from spacy_admul.pipeline.targets import hold_steady, make_targets
from spacy_admul.pipeline.values import Values
from spacy_admul.places import DEFAULT_WEIGHTS
from spacy_admul.runtime import modules
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.hardware import resolve_device
from spacy_admul.runtime.predictor import Predictions, Predictor, make_predictor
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

    def __init__(self, lessons: Lessons, freeze_embeddings: bool) -> None:
        super().__init__(None)
        self.lessons = lessons
        self.freeze_embeddings = freeze_embeddings
        self.source = DEFAULT_WEIGHTS
        self.device_name = "auto"
        self.precision = "auto"
        self.progress = 0.0
        self.is_trained = False
        self._weights: Weights | None = None
        self._splitter: PieceSplitter | None = None
        self._predictor: Predictor | None = None
        self._predictor_device = torch.device("cpu")
        self.trainer: Trainer | None = None
        # The weights that training went on from, while it has outputs to hold steady.
        self._start: tuple[Description, Predictor] | None = None

    def __getstate__(self) -> dict[str, Any]:
        weights = self.snapshot() if self._weights else None
        unpicklable = dict.fromkeys(["_splitter", "_predictor", "trainer", "_start"])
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
        self._splitter = self._predictor = self.trainer = self._start = None

    def snapshot(self) -> Weights:
        if self.trainer is None:
            return self.weights
        return modules.snapshot(self.trainer.module, self.weights)

    def start_training(self, module: Any = None) -> Trainer:
        """Train `module`, or else go on from the weights."""
        if self.trainer is None:
            if module is None:
                module = self._trainable_module()
                self._start = self._teacher()
            self._weights = self.lessons.begin(self.weights, module.heads, holds=bool(self._start))
            self.trainer = Trainer(module, self.device, self.precision)
            self._predictor = None
        return self.trainer

    def _teacher(self) -> tuple[Description, Predictor] | None:
        description = self.weights.description
        if not self.lessons.loss.hold or len(description.learned) == 1:
            return None
        return description, make_predictor(self.weights, self.device, "auto")

    def from_encoder(self, name: str, **settings: Any) -> None:
        module, weights = modules.from_encoder(
            name, tasks=list(self.lessons.loss.tasks), **settings
        )
        self.set_weights(weights)
        self.start_training(self._freeze(module))

    def change_encoder_config(self, changes: dict[str, Any]) -> None:
        old = self.weights.description
        description = replace(old, encoder_config=old.encoder_config | changes)
        self.set_weights(replace(self.weights, description=description))

    def _trainable_module(self) -> torch.nn.Module:
        return self._freeze(modules.from_weights(self.weights, trainable=True))

    def _freeze(self, module: AdMul) -> AdMul:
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
            if self._predictor_device.type != "cpu" and self._predictor_device != self.device:
                # This is a forked process, which can't use its parent's GPU.
                self._predictor = None
            if self._predictor is None:
                self._predictor_device = self.device
            if self._predictor is None and self.trainer:
                engine = TorchEngine(self.trainer.module, self.trainer.dtype)
                self._predictor = Predictor(self.splitter, engine, self.weights.description.width)
            elif self._predictor is None:
                self._predictor = make_predictor(self.weights, self.device, self.precision)
            return self._predictor

    def predict(self, docs: Sequence[Doc]) -> np.ndarray:
        return self.predictor(split_sentences(docs), self._wanted(docs))

    def start_predicting(self, docs: Sequence[Doc], batch: Predictions) -> Callable[[], np.ndarray]:
        return batch.start(split_sentences(docs), self._wanted(docs))

    def _wanted(self, docs: Sequence[Doc]) -> np.ndarray | None:
        return None if self.weights.description.pair is None else wanted_tokens(docs)

    def learn(self, examples: Sequence[Example]) -> float:
        """Add the gradients of a batch, and return its loss."""
        trainer = self.start_training()

        def loss_of(batch: Sequence[Example]) -> torch.Tensor:
            targets = self._targets(batch)
            docs = [example.predicted for example in batch]
            sentences = split_sentences(docs)
            pieces = self.splitter(sentences, wanted=targets.labelled.numpy())
            if not pieces.windows:
                return torch.zeros(())
            if self._start:
                description, predictor = self._start
                said = Values(description, predictor(sentences, targets.labelled.numpy()), docs)
                hold_steady(targets, said, list(description.learned.values())[1:])
            with trainer.forward_pass():
                states, judged = trainer.module(pieces)
            read = torch.from_numpy(np.flatnonzero(pieces.counts))
            targets = targets.select(read, states.device)
            return self._loss(trainer.module.heads, states[read], targets, judged[read])

        return trainer.backward(examples, loss_of)

    def _targets(self, examples: Sequence[Example]) -> Targets:
        # A lexicon teaches only if the config brings it: start weights have learned their own.
        lexicons = {name: self.weights.lexicons[name] for name in self.lessons.lexicons}
        return make_targets(examples, self.weights.description.outputs, self.lessons.loss, lexicons)

    def _loss(
        self, heads: Heads, states: torch.Tensor, targets: Targets, judged: torch.Tensor
    ) -> torch.Tensor:
        terms = heads.losses(states, targets, self.lessons.loss, self.progress, judged)
        self.is_trained = True
        description = self.weights.description
        for name in (terms.keys() & description.columns) - description.learned.keys():
            description.change_output(name, learned=True)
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

    def from_bytes(self, data: bytes) -> AdmulShim:
        return self.from_files(srsly.msgpack_loads(data))

    def from_files(self, files: dict[str, bytes]) -> AdmulShim:
        self.set_weights(Weights.from_files(files, "the serialised pipeline"))
        self.source, self.is_trained = "serialised", True
        return self

    def to_disk(self, path: str | Path) -> None:
        # A saved pipeline must load offline, but checkpoints needn't copy a frozen encoder.
        self.snapshot().save(Path(path), with_base=self.trainer is None)

    def from_disk(self, path: str | Path) -> AdmulShim:
        self.set_weights(Weights.load(Path(path)))
        self.source, self.is_trained = str(path), True
        return self
