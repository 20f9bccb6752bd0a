"""Words in, the tagging head's outputs out, on the engine that suits the hardware."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Protocol, cast

import numpy as np
import torch

from spacy_admul.errors import AdmulError
from spacy_admul.model.admul import BERT_FAMILY
from spacy_admul.model.inputs import PieceSplitter, Window
from spacy_admul.runtime import modules
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.hardware import float_type, thread_count
from spacy_admul.runtime.torch_engine import TorchEngine
from spacy_admul.runtime.weights import Weights

Sentences = Sequence[Sequence[str]]
# The logit of a token that the encoder never reads, such as white space.
_NEVER = -1e4


class Engine(Protocol):
    @property
    def tokens_at_once(self) -> int:
        """How much text to start on at a time, if there is other work to do meanwhile."""

    def start(self, windows: Sequence[Window], pool: Executor) -> Callable[[], list[np.ndarray]]:
        """What waits for the tagging head's output for each window: (pieces, outputs)."""


def resolve_precision(precision: str, device: torch.device, description: Description) -> str:
    config = description.encoder_config
    has_graph = (
        device.type == "cpu"
        and config["model_type"] in BERT_FAMILY
        and config.get("hidden_act") in ("gelu", "quick_gelu")
        and not description.projection
    )
    if precision == "int8" and not has_graph:
        raise AdmulError(
            "precision 'int8' needs a CPU, and a BERT, RoBERTa or XLM-R encoder in one pass, "
            "without a projection."
        )
    if precision == "int8" or (precision == "auto" and has_graph and description.has_spreads):
        return "int8"
    return str(float_type(precision, device, training=False)).removeprefix("torch.")


def make_engine(weights: Weights, device: torch.device, precision: str) -> Engine:
    precision = resolve_precision(precision, device, weights.description)
    if precision == "int8":
        from spacy_admul.runtime.onnx_engine import OnnxEngine

        return OnnxEngine(weights)
    dtype = getattr(torch, precision)
    module = modules.from_weights(weights, trainable=False)
    for layer in module.encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.to(dtype)
    return TorchEngine(module.to(device), dtype)


def make_predictor(weights: Weights, device: torch.device, precision: str) -> Predictor:
    engine = make_engine(weights, device, precision)
    return Predictor(modules.make_splitter(weights), engine, weights.description.width)


@dataclass
class Predictor:
    splitter: PieceSplitter
    engine: Engine
    width: int

    def __call__(self, sentences: Sentences, wanted: np.ndarray | None = None) -> np.ndarray:
        """A row for each word of each sentence: (words, outputs). See `PieceSplitter`."""
        parts = [np.zeros((0, self.width), np.float32)]
        size = self.splitter.sentences_at_once
        for start in range(0, len(sentences), size):
            rest = None if wanted is None else wanted[sum(map(len, parts)) :]
            with Predictions(self) as batch:
                parts.append(batch.start(sentences[start : start + size], rest)())
        return np.concatenate(parts)


class Predictions:
    """Predictions that run while the caller goes on. A window that they share is encoded once."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._pool = ThreadPoolExecutor(thread_count())
        self._rows: dict[Window, np.ndarray | None] = {}

    def __enter__(self) -> Predictions:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def start(self, sentences: Sentences, wanted: np.ndarray | None) -> Callable[[], np.ndarray]:
        """What waits for the predictor's result. Wait in the order of starting."""
        predictor, splitter = self._predictor, self._predictor.splitter
        if len(sentences) > splitter.sentences_at_once:
            return partial(predictor, sentences, wanted)
        if len(self._rows) > splitter.sentences_at_once:
            self._rows = {}
        pieces, rows = splitter(sentences, wanted=wanted), self._rows
        new = {window: None for window in pieces.windows if window not in rows}
        encoded = predictor.engine.start(list(new), self._pool) if new else list
        rows.update(new)

        def finish() -> np.ndarray:
            rows.update(zip(new, encoded(), strict=True))
            no_rows = np.zeros((0, predictor.width), np.float32)
            found = cast(list[np.ndarray], [rows[window] for window in pieces.windows])
            outputs = pieces.pool(np.concatenate([no_rows, *found]))
            outputs[pieces.counts == 0] = _NEVER
            return outputs

        return finish
