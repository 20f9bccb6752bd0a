"""Scores with bootstrap intervals, overall and by group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from wasabi import table

from spacy_admul.analysis.grouping import Grouping, natural_order
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import Outcomes, metrics_from_counts

METRICS = ("precision", "recall", "f1", "accuracy")
_RESAMPLES, _CALIBRATION_BINS = 1000, 10


def evaluate(outcomes: Outcomes, sentences: Sequence[Sentence], by: Sequence[str] = ()) -> dict:
    """`outcomes` are those of `sentences`. Word class and genre are reported where known."""
    groups = {"word class": outcomes.word_class}
    has_genre = any("genre" in sentence.meta for sentence in sentences)
    for column in dict.fromkeys(["genre", *by] if has_genre else by):
        grouping = Grouping([column])
        keys = [grouping.key(s.meta.get("doc", ""), s.meta) for s in sentences]
        groups[column] = np.array([grouping.values(key)[0] for key in keys])[outcomes.sentence]
    breakdowns = {
        name: {
            value: summarise(outcomes[values == value])
            for value in sorted(set(values.tolist()), key=lambda v: natural_order([v]))
            if value
        }
        for name, values in groups.items()
    }
    return {"overall": summarise(outcomes), "by": {n: b for n, b in breakdowns.items() if b}}


def summarise(outcomes: Outcomes) -> dict[str, Any]:
    """Each metric with its 95% interval, from resampling sentences."""
    _, sentence = np.unique(outcomes.sentence, return_inverse=True)
    counts = np.zeros((sentence.max() + 1, 4))
    np.add.at(counts, (sentence, outcomes.cells()), 1)
    # Sentences with the same four counts are interchangeable, which makes resampling cheap.
    kinds, frequency = np.unique(counts, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(counts), frequency / len(counts), _RESAMPLES)
    resampled = metrics_from_counts(draws @ kinds)
    return {
        "n_words": len(outcomes.gold),
        **outcomes.metrics(),
        "intervals": {
            name: np.quantile(resampled[name], [0.025, 0.975]).tolist() for name in METRICS
        },
        "true_share": float(outcomes.gold.mean()),
        "predicted_share": float(outcomes.marked.mean()),
        "calibration_error": calibration_error(outcomes.gold, outcomes.scores),
    }


def calibration_error(gold: np.ndarray, scores: np.ndarray) -> float:
    """The mean gap between score and observed rate, over ten bins of equal width."""
    bins = np.minimum(scores * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - gold)).sum() / len(bins))


def with_interval(summary: dict[str, Any], metric: str) -> str:
    low, high = summary["intervals"][metric]
    return f"{100 * summary[metric]:.1f} ({100 * low:.1f}-{100 * high:.1f})"


def format_evaluation(report: dict) -> str:
    summaries = {"all": report["overall"]} | {
        f"{name}: {value}": summary
        for name, breakdown in report["by"].items()
        for value, summary in breakdown.items()
    }
    rows = [
        [name, f"{summary['n_words']:,}", *(with_interval(summary, metric) for metric in METRICS)]
        for name, summary in summaries.items()
    ]
    header = ["% (95% interval)", "words", "precision", "recall", "F1", "accuracy"]
    return table(rows, header=header, divider=True, aligns=("l", *"rrrrr")).strip("\n")  # type: ignore[arg-type]
