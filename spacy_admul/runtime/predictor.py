"""Words in, the tagging head's outputs out, on the engine that suits the hardware."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from spacy_admul.errors import AdmulError
from spacy_admul.model.admul import BERT_FAMILY
from spacy_admul.model.inputs import PieceSplitter, Window
from spacy_admul.runtime import modules
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.hardware import float_type
from spacy_admul.runtime.torch_engine import TorchEngine
from spacy_admul.runtime.weights import Weights

Engine = Callable[[Sequence[Window]], list[np.ndarray]]
# The logit of a token that the encoder never reads, such as white space.
_NEVER = -1e4


def resolve_precision(precision: str, device: torch.device, description: Description) -> str:
    config = description.encoder_config
    has_graph = (
        device.type == "cpu"
        and config["model_type"] in BERT_FAMILY
        and config.get("hidden_act") == "gelu"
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


def make_predictor(weights: Weights, device: torch.device, precision: str) -> "Predictor":
    engine = make_engine(weights, device, precision)
    return Predictor(modules.make_splitter(weights), engine, weights.description.width)


@dataclass
class Predictor:
    splitter: PieceSplitter
    engine: Engine
    width: int

    def __call__(
        self, sentences: Sequence[Sequence[str]], wanted: np.ndarray | None = None
    ) -> np.ndarray:
        """A row for each word of each sentence: (words, outputs). See `PieceSplitter`."""
        parts = [np.zeros((0, self.width), np.float32)]
        size = self.splitter.sentences_at_once
        for start in range(0, len(sentences), size):
            rest = None if wanted is None else wanted[sum(map(len, parts)) :]
            pieces = self.splitter(sentences[start : start + size], share=True, wanted=rest)
            rows = np.concatenate(self.engine(pieces.windows)) if pieces.windows else parts[0]
            outputs = pieces.pool(rows)
            outputs[pieces.counts == 0] = _NEVER
            parts.append(outputs)
        return np.concatenate(parts)
