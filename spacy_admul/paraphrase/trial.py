"""Trying each candidate in the word's place, as the weights `fast` read it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.special import expit, softmax

from spacy_admul.outputs import METAPHOR, WORD_CLASS
from spacy_admul.paraphrase.place import Place
from spacy_admul.places import DEFAULT_WEIGHTS
from spacy_admul.runtime.modules import make_splitter
from spacy_admul.runtime.onnx_engine import OnnxEngine
from spacy_admul.runtime.predictor import Predictor
from spacy_admul.runtime.weights import Weights

_REACH = 6


@dataclass
class Readings:
    """One place, with each of some words in it."""

    states: np.ndarray
    """Of unit length: (words, tokens, width)."""
    at: int
    """Which of the tokens is the word."""
    classes: np.ndarray
    """Probabilities: (words, word classes)."""
    metaphor: np.ndarray
    vividness: np.ndarray


class Trial:
    """Always `fast`, whichever detector marked the word, since the ranker was fitted to it."""

    def __init__(self) -> None:
        weights = Weights.load(DEFAULT_WEIGHTS)
        self.digest = weights.digest
        self.classes = weights.description.learned[WORD_CLASS.name].labels
        self._columns = weights.description.columns
        self._head = [
            weights.tensors[f"heads.tagger.{p}"].float().numpy() for p in ("weight", "bias")
        ]
        width = self._head[0].shape[1]
        # With this for a head, the engine gives the states themselves.
        bare = {"heads.tagger.weight": torch.eye(width), "heads.tagger.bias": torch.zeros(width)}
        engine = OnnxEngine(replace(weights, tensors=weights.tensors | bare))
        self._read = Predictor(make_splitter(weights), engine, width)

    def __call__(self, places: Sequence[Place], words: Sequence[Sequence[str]]) -> list[Readings]:
        """`words` has one or more for each place."""
        sides = [(place.before[-_REACH:], place.after[:_REACH]) for place in places]
        states = self._read(
            [
                [token.strip() for token in (*before, word, *after)]
                for (before, after), own in zip(sides, words, strict=True)
                for word in own
            ]
        )
        readings, start = [], 0
        for (before, after), own in zip(sides, words, strict=True):
            end = start + len(own) * (len(before) + 1 + len(after))
            rows = states[start:end].reshape(len(own), -1, states.shape[1])
            readings.append(self._readings(rows, len(before)))
            start = end
        return readings

    def _readings(self, states: np.ndarray, at: int) -> Readings:
        logits = states[:, at] @ self._head[0].T + self._head[1]
        return Readings(
            states / np.linalg.norm(states, axis=2, keepdims=True),
            at,
            softmax(logits[:, self._columns[WORD_CLASS.name]], axis=1),
            expit(logits[:, self._columns[METAPHOR.name].start]),
            expit(logits[:, self._columns["vividness"].start]),
        )
