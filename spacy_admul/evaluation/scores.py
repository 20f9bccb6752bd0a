"""Scores with intervals, overall and by group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from wasabi import table

from spacy_admul.analysis.grouping import Grouping, natural_order
from spacy_admul.analysis.intervals import proportions
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import Outcomes, metric_fractions

METRICS = ("precision", "recall", "f1", "accuracy")
_CALIBRATION_BINS = 10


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
    """Each metric with its 95% interval, from leaving out each sentence in turn."""
    _, sentence = np.unique(outcomes.sentence, return_inverse=True)
    counts = np.zeros((sentence.max() + 1, 4))
    np.add.at(counts, (sentence, outcomes.cells()), 1)
    intervals = {}
    for name, (hits, trials) in metric_fractions(counts).items():
        _, low, high = (value.item() for value in proportions(hits[:, None], trials))
        intervals[name] = None if np.isnan(low) else [low, high]
    # With no metaphor in the gold and none marked, there is nothing to get right or wrong.
    undefined = () if outcomes.cells().any() else ("precision", "recall", "f1")
    return {
        "n_words": len(outcomes.gold),
        **outcomes.metrics() | dict.fromkeys(undefined),
        "intervals": intervals,
        "true_share": float(outcomes.gold.mean()),
        "predicted_share": float(outcomes.marked.mean()),
        "calibration_error": calibration_error(outcomes.gold, outcomes.scores),
    }


def calibration_error(gold: np.ndarray, scores: np.ndarray) -> float:
    """The mean gap between score and observed rate, over ten bins of equal width."""
    bins = np.minimum(scores * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - gold)).sum() / len(bins))


def with_interval(summary: dict[str, Any], metric: str) -> str:
    value, interval = summary[metric], summary["intervals"][metric]
    if value is None:
        return ""
    return f"{100 * value:.1f}" + (
        " ({:.1f}-{:.1f})".format(*np.multiply(100, interval)) if interval else ""
    )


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
