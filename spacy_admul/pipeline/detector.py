"""The `admul` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from spacy_admul.doc.fields import register_extensions, write_predictions
from spacy_admul.doc.gold import gold_task
from spacy_admul.doc.words import word_mask
from spacy_admul.errors import AdmulError
from spacy_admul.model.heads import CLASS_COLUMNS, METAPHOR_COLUMN, NOVELTY_COLUMN, WORD_CLASSES
from spacy_admul.pipeline.shim import AdmulShim
from spacy_admul.runtime.hardware import PRECISIONS
from spacy_admul.runtime.predictor import resolve_precision
from spacy_admul.runtime.weights import Description, Weights
from spacy_admul.word_classes import CONTENT_CLASSES

_IS_CONTENT = np.array([name in CONTENT_CLASSES for name in WORD_CLASSES])
_CLASS_NAMES = np.array(WORD_CLASSES, object)
# λ needs the share of training done. Outside `spacy train` nobody says, so assume this many steps.
_ASSUMED_STEPS = 1000


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise AdmulError(f"threshold is a probability from 0 to 1, not {threshold}.")


class MetaphorDetector(TrainablePipe):
    """Scores every token and marks the metaphorical words."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weights: str,
        threshold: float | None,
        words: str,
        device: str,
        precision: str,
        spans_key: str,
        extension_prefix: str,
        scorer: Callable | None,
    ) -> None:
        _check_threshold(threshold)
        if words not in ("all", "content"):
            raise AdmulError(f"words is 'all' or 'content', not '{words}'.")
        if precision not in PRECISIONS:
            raise AdmulError(f"precision is one of {', '.join(PRECISIONS)}, not '{precision}'.")
        # Settings stay out of `cfg`, whose saved copy would override spacy.load(config=...).
        super().__init__(vocab, model, name)
        self.threshold = threshold
        self.words = words
        self.spans_key = spans_key
        self.extension_prefix = extension_prefix
        self.scorer = scorer
        self.shim.source, self.shim.device_name, self.shim.precision = weights, device, precision
        register_extensions(extension_prefix)

    @property
    def shim(self) -> AdmulShim:
        return self.model.shims[0]

    @property
    def description(self) -> Description:
        description = self.shim.weights.description
        if self.vocab.lang not in (description.lang, "xx"):
            raise AdmulError(
                f"These metaphor weights are for the language '{description.lang}', but the "
                f"pipeline is '{self.vocab.lang}'. Train weights for it with "
                f"`spacy-admul train DATA --encoder NAME --lang {self.vocab.lang}`."
            )
        if self.words == "content" and not description.has_word_classes:
            raise AdmulError(
                "words='content' needs weights that were trained with word classes, "
                "such as 'fast' or 'accurate'."
            )
        return description

    @property
    def resolved_threshold(self) -> float:
        return self.description.threshold if self.threshold is None else self.threshold

    def describe(self) -> dict[str, Any]:
        """The settings as resolved."""
        shim, description = self.shim, self.description
        return {
            "weights": shim.source,
            "weights_hash": shim.weights.digest,
            "threshold": self.resolved_threshold,
            "words": self.words,
            "device": str(shim.device),
            "precision": resolve_precision(shim.precision, shim.device, description),
            "has_novelty": description.has_novelty,
            "lang": description.lang,
        }

    def predict(self, docs: Iterable[Doc]) -> np.ndarray:
        """A row of logits for each token of each Doc, the metaphor logit calibrated."""
        description = self.description
        outputs = self.model.predict(list(docs))
        logits = outputs[:, METAPHOR_COLUMN]
        outputs[:, METAPHOR_COLUMN] = description.slope * logits + description.intercept
        return outputs

    def set_annotations(self, docs: Iterable[Doc], outputs: np.ndarray) -> None:
        description = self.description
        register_extensions(self.extension_prefix)
        scores = sigmoid(outputs[:, METAPHOR_COLUMN]).astype(np.float64)
        novelty = sigmoid(outputs[:, NOVELTY_COLUMN])
        classes = outputs[:, CLASS_COLUMNS].argmax(1)
        names = _CLASS_NAMES[classes] if description.has_word_classes else np.full(len(classes), "")
        passes = scores >= self.resolved_threshold
        if self.words == "content":
            passes &= _IS_CONTENT[classes]
        start = 0
        for doc in docs:
            rows = slice(start, start + len(doc))
            start = rows.stop
            is_word = word_mask(doc)
            marked = passes[rows] & is_word
            write_predictions(
                doc,
                scores=scores[rows],
                marked=marked,
                n_words=int(np.count_nonzero(is_word)),
                novelty=novelty[rows] if description.has_novelty else None,
                word_classes=names[rows][marked].tolist(),
                spans_key=self.spans_key,
                prefix=self.extension_prefix,
            )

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
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "MetaphorDetector.update")
        if not self.shim.trainer and not any(gold_task(e.reference) for e in examples):
            # Another pipe is being trained.
            warnings.warn(
                f"'{self.name}' is left as it is: there is no metaphor gold.", stacklevel=1
            )
        elif any(len(example.predicted) for example in examples):
            loss, backprop = self.model.begin_update(examples)
            backprop(None)
            losses[self.name] += loss
            self.shim.progress = min(1.0, self.shim.progress + 1 / _ASSUMED_STEPS)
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
        if self.shim.is_trained:
            return
        if not encoder and (lora or projection or pair is not None):
            raise AdmulError("lora, pair and projection shape a fresh model: name an `encoder`.")
        if self.model.layers:
            self.model.initialize()
        elif encoder:
            self.shim.from_encoder(
                encoder,
                revision=revision,
                overrides=encoder_config,
                lora=lora,
                pair=pair,
                projection=projection,
            )
        else:
            return
        self.shim.weights.description.lang = self.vocab.lang

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, prefix=self.extension_prefix) if self.scorer else {}

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return b"" if "model" in exclude else self.shim.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> "MetaphorDetector":
        if "model" not in exclude:
            self.shim.from_bytes(bytes_data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        """The component's folder in a saved pipeline is a weights folder."""
        if "model" not in exclude:
            self.shim.to_disk(path)

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "MetaphorDetector":
        if "model" not in exclude:
            self.shim.from_disk(path)
        return self


def make_nlp(**settings: Any) -> Language:
    """A blank pipeline in the weights' own language, with the detector added as "admul"."""
    # spaCy would refuse NaN first, without naming the setting.
    _check_threshold(settings.get("threshold"))
    source = settings["weights"] = str(settings.get("weights", "fast"))
    weights = Weights.load(source)
    nlp = spacy.blank(weights.description.lang)
    detector: Any = nlp.add_pipe("admul", config=settings)
    detector.shim.set_weights(weights)
    return nlp
