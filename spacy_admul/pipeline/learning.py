"""The part of the `admul` component that holds the weights, and trains them."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any, cast

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from spacy_admul.doc.gold import gold_task
from spacy_admul.errors import AdmulError
from spacy_admul.model.heads import LossWeights
from spacy_admul.pipeline.shim import AdmulShim
from spacy_admul.runtime.predictor import Predictor
from spacy_admul.runtime.trainer import Trainer
from spacy_admul.runtime.weights import Weights

# λ needs the share of training done. Outside `spacy train` nobody says, so assume this many steps.
_ASSUMED_STEPS = 1000


class LearningPipe(TrainablePipe):
    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name)
        self.paused = False
        """While a resumed run passes over its finished steps, it neither learns nor tags."""

    @property
    def _shim(self) -> AdmulShim:
        return cast(AdmulShim, self.model.shims[0])

    @property
    def weights(self) -> Weights:
        """As they are now, in training too."""
        return self._shim.snapshot()

    @weights.setter
    def weights(self, weights: Weights) -> None:
        self._shim.set_weights(weights)

    @property
    def loss_weights(self) -> LossWeights:
        return self._shim.lessons.loss

    @property
    def device(self) -> torch.device:
        return self._shim.device

    @property
    def predictor(self) -> Predictor:
        return self._shim.predictor

    @property
    def progress(self) -> float:
        """The share of training done, on which the adversary's strength depends."""
        return self._shim.progress

    @progress.setter
    def progress(self, share: float) -> None:
        self._shim.progress = share

    def start_training(self) -> Trainer:
        return self._shim.start_training()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. `drop` is unused: dropout is part of the encoder's configuration."""
        losses = {} if losses is None else losses
        if self.paused:
            return losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "MetaphorDetector.update")
        if not self._shim.trainer and not any(gold_task(e.reference) for e in examples):
            # Another pipe is being trained.
            warnings.warn(
                f"'{self.name}' is left as it is: there is no metaphor gold.", stacklevel=1
            )
        elif any(len(example.predicted) for example in examples):
            loss, backprop = self.model.begin_update(examples)
            backprop(None)
            losses[self.name] += loss
            self.progress = min(1.0, self.progress + 1 / _ASSUMED_STEPS)
            if sgd:
                self.finish_update(sgd)
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        encoder: str | None = None,
        revision: str | None = None,
        encoder_config: dict[str, Any] | None = None,
        lora: dict[str, Any] | None = None,
        pair: dict[str, Any] | None = None,
        projection: int | None = None,
    ) -> None:
        """Start from a plain `encoder` if one is named. Trained weights are never replaced."""
        if self._shim.is_trained:
            return
        if not encoder and (lora or projection or pair is not None):
            raise AdmulError("lora, pair and projection shape a fresh model: name an `encoder`.")
        if self.model.layers:
            self.model.initialize()
        elif encoder:
            self._shim.from_encoder(
                encoder,
                revision=revision,
                overrides=encoder_config,
                lora=lora,
                pair=pair,
                projection=projection,
            )
        else:
            if encoder_config:
                self._shim.change_encoder_config(encoder_config)
            return
        self._shim.weights.description.lang = self.vocab.lang
