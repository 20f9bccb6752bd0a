"""Precision, recall and F1 of the metaphor class. Unlabelled words never count."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from spacy_admul.doc.fields import read_field
from spacy_admul.doc.gold import Sentence, has_gold_tokens


@dataclass
class Outcomes:
    """One entry for each labelled word."""

    gold: np.ndarray
    marked: np.ndarray
    scores: np.ndarray
    sentence: np.ndarray
    word_class: np.ndarray
    word: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Outcomes:
        return Outcomes(**{name: column[rows] for name, column in vars(self).items()})

    def cells(self) -> np.ndarray:
        """0 true negative, 1 false positive, 2 false negative, 3 true positive."""
        return 2 * self.gold + self.marked

    def metrics(self) -> dict[str, float]:
        counts = np.bincount(self.cells(), minlength=4)
        return {name: float(value) for name, value in metrics_from_counts(counts).items()}


def metric_fractions(counts: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each metric's numerator and denominator, from counts of the four cells on the last axis."""
    tn, fp, fn, tp = np.moveaxis(counts, -1, 0)
    return {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "accuracy": (tp + tn, tn + fp + fn + tp),
    }


def metrics_from_counts(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Marking nothing scores 0."""
    fractions = metric_fractions(counts).items()
    return {name: hits / np.maximum(trials, 1) for name, (hits, trials) in fractions}


def collect_outcomes(examples: Iterable[Example], prefix: str = "") -> Outcomes:
    """Set each gold word beside its prediction. One that was split is marked if any part is."""
    rows = []
    for n, example in enumerate(examples):
        gold = Sentence.from_doc(example.reference)
        if gold is None or gold.task != "metaphor":
            continue
        marked = read_field(example.predicted, prefix + "is_metaphor")
        scores = read_field(example.predicted, prefix + "metaphor_score")
        same = has_gold_tokens(example)
        for i, label in enumerate(gold.labels):
            if label is not None:
                parts = [i] if same else example.alignment.y2x[i]
                is_marked = any(marked[part] for part in parts)
                score = max((scores[part] for part in parts), default=0)
                word_class = gold.pos[i] if gold.pos else ""
                rows.append((label, is_marked, score, n, word_class, gold.words[i]))
    columns = list(zip(*rows, strict=True)) or [()] * 6
    types = (int, int, float, int, object, object)
    return Outcomes(*(np.array(c, dtype) for c, dtype in zip(columns, types, strict=True)))


def f1_at(threshold: float, gold: np.ndarray, scores: np.ndarray) -> float:
    counts = np.bincount(2 * gold + (scores >= threshold), minlength=4)
    return float(metrics_from_counts(counts)["f1"])


def best_threshold(gold: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """The threshold with the highest F1, and that F1.

    F1 is averaged over neighbouring thresholds first, as its very peak is mostly noise.
    """
    grid = np.linspace(0.01, 0.99, 99)
    f1 = [f1_at(threshold, gold, scores) for threshold in grid]
    best = int(np.convolve(f1, np.hanning(13), "same").argmax())
    return round(float(grid[best]), 2), f1[best]


def score_metaphors(examples: Iterable[Example], *, prefix: str = "", **_: Any) -> dict[str, Any]:
    outcomes = collect_outcomes(examples, prefix)
    names = {"metaphor_p": "precision", "metaphor_r": "recall", "metaphor_f": "f1"}
    if not len(outcomes.gold):
        return dict.fromkeys(prefix + key for key in names)
    metrics = outcomes.metrics()
    scores = {key: metrics[name] for key, name in names.items()}
    scores["metaphor_best_f"] = best_threshold(outcomes.gold, outcomes.scores)[1]
    return {prefix + key: value for key, value in scores.items()}


@registry.scorers("admul.scorer.v1")
def make_scorer() -> Callable:
    return score_metaphors
