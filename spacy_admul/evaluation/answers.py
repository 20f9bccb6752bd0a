"""The outputs other than the metaphor score, set beside their gold and scored by their kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score
from spacy.language import Language

from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import metrics_from_counts
from spacy_admul.evaluation.running import values_on
from spacy_admul.evaluation.scores import calibration_error
from spacy_admul.outputs import METAPHOR, Output
from spacy_admul.pipeline.detector import detector_of
from spacy_admul.pipeline.values import Values

# Below this, a rare output's calibration is trivially good.
_CALIBRATED_FROM = 0.1
# Short words are mostly function words, which would flatter a ranking.
_LONG_WORD = 4


@dataclass
class Answers:
    """One entry for each word that has gold. Gold for a label may be a list of accepted ones."""

    output: Output
    gold: np.ndarray
    said: np.ndarray
    """The value that the word would get if it were marked."""
    marked: np.ndarray
    word: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Answers:
        columns = (self.gold, self.said, self.marked, self.word)
        return Answers(self.output, *(column[rows] for column in columns))

    def summary(self) -> dict[str, Any]:
        """A figure that these words can't give is None."""
        by_kind = {"label": self._labels, "number": self._numbers, "probability": self._ranking}
        return {"n_words": len(self.gold)} | by_kind[self.output.kind]()

    def _labels(self) -> dict[str, Any]:
        accepted = ([gold] if isinstance(gold, str) else gold for gold in self.gold)
        right = [said in labels for said, labels in zip(self.said, accepted, strict=True)]
        return {"accuracy": float(np.mean(right))}

    def _numbers(self) -> dict[str, Any]:
        gold, said = self.gold.astype(float), self.said.astype(float)
        varies = np.ptp(gold) and np.ptp(said)
        return {"spearman": float(spearmanr(gold, said).statistic) if varies else None}

    def _ranking(self) -> dict[str, Any]:
        gold, said = self.gold.astype(int), self.said.astype(float)
        flagged = self.marked & (said >= self.output.threshold)
        metrics = metrics_from_counts(np.bincount(2 * gold + flagged, minlength=4))
        long = np.array([sum(map(str.isalpha, word)) >= _LONG_WORD for word in self.word], bool)
        likely = said >= _CALIBRATED_FROM
        return {
            "n_positive": int(gold.sum()),
            "average_precision": (
                float(average_precision_score(gold[long], said[long])) if gold[long].any() else None
            ),
            **{n: float(metrics[n]) if gold.any() else None for n in ("precision", "recall", "f1")},
            "calibration_error": (
                calibration_error(gold[likely], said[likely]) if likely.any() else None
            ),
        }


def gold_column(sentences: Sequence[Sentence], name: str) -> list[Any]:
    return [value for s in sentences for value in s.values(name) or [None] * len(s.words)]


def answers_on(
    nlp: Language, sentences: Sequence[Sentence], values: Values | None = None
) -> dict[str, Answers]:
    """For each output that both the detector and the sentences have. `values` spares a pass."""
    detector, answers = detector_of(nlp), {}
    words = np.array([word for sentence in sentences for word in sentence.words], object)
    for output in detector.outputs:
        gold = np.fromiter(gold_column(sentences, output.name), object)
        known = np.array([value is not None for value in gold], bool)
        if output.name != METAPHOR.name and known.any():
            values = values or values_on(nlp, sentences)
            said = np.array(detector.column(output, values, known), object)
            marked = values.scores >= detector.resolved_threshold
            answers[output.name] = Answers(output, gold, said, marked, words)[known]
    return answers


def score_outputs(nlp: Language, sentences: Sequence[Sentence]) -> dict[str, dict[str, Any]]:
    return {name: answers.summary() for name, answers in answers_on(nlp, sentences).items()}


def format_outputs(scores: dict[str, dict[str, Any]]) -> str:
    lines = []
    for name, summary in scores.items():
        figures = (
            f"{key.replace('_', ' ').replace('f1', 'F1')} {100 * value:.1f}"
            for key, value in summary.items()
            if isinstance(value, float)
        )
        lines.append(f"{name}, on {summary['n_words']:,} words (%): {', '.join(figures)}")
    return "\n".join(lines)
