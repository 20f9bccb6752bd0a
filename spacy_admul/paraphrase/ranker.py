"""Choosing among the candidates, with two fitted logistic models."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from spacy_admul.paraphrase import candidates, memory
from spacy_admul.paraphrase.candidates import Candidates
from spacy_admul.paraphrase.memory import Memory

RANKER_FILE = "ranker.json"
MOST_PARAPHRASES = 5
FEATURES = (*candidates.FEATURES, *memory.FEATURES)
# MUNCH's answers are often metaphors themselves, so the fit alone would not prefer plain words.
_VIVIDNESS_PENALTY = 1.5
# The chance of being a person's answer that each word needs, and that the best one needs.
_LEAST_CHANCE, _LEAST_BEST_CHANCE = 0.07, 0.12
_MOST_CONTRARY = 0.35


def inputs(found: Candidates, people: Memory) -> np.ndarray:
    """Each candidate's FEATURES, and then their means over the list: a word has rivals."""
    own = np.hstack([found.features, people.features(found.lemma, found.lemmas)])
    return np.hstack([own, np.broadcast_to(own.mean(0), own.shape)])


@dataclass
class Logistic:
    weights: dict[str, float]
    """By the name of the input. One that isn't named has no weight."""
    intercept: float

    def logits(self, rows: np.ndarray) -> np.ndarray:
        return rows @ np.array([self.weights.get(name, 0.0) for name in INPUTS]) + self.intercept


INPUTS = (*FEATURES, *(f"mean_{name}" for name in FEATURES))


@dataclass
class Ranker:
    apt: Logistic
    """Whether a person would give the word."""
    contrary: Logistic
    """Whether it is an opposite, from the encoder alone: for pairs that no table has."""
    people: Memory

    @classmethod
    def load(cls, path: Path) -> Ranker:
        saved = json.loads(path.read_bytes())
        return cls(
            Logistic(**saved["apt"]), Logistic(**saved["contrary"]), Memory(**saved["people"])
        )

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n", "utf-8")

    def choose(self, found: Candidates) -> list[str]:
        if not found.words:
            return []
        rows = inputs(found, self.people)
        aptness = self.apt.logits(rows)
        fits = ~found.opposed[0, 1:] & (expit(self.contrary.logits(rows)) <= _MOST_CONTRARY)
        chances = np.where(fits, expit(aptness), 0)
        if chances.max() < _LEAST_BEST_CHANCE:
            return []
        scores = aptness - _VIVIDNESS_PENALTY * rows[:, INPUTS.index("vividness")]
        # Rows of `opposed`. A word opposed to a better paraphrase is opposed to the metaphor too.
        kept: list[int] = []
        for i in np.argsort(-scores, kind="stable").tolist():
            if chances[i] >= _LEAST_CHANCE and not found.opposed[i + 1, kept].any():
                kept.append(i + 1)
        return [found.words[row - 1] for row in kept[:MOST_PARAPHRASES]]
