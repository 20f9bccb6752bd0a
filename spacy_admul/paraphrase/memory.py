"""What people gave as paraphrases in MUNCH's fitting part, by lemma."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

FEATURES = ("chosen_for_it", "passed_over", "chosen_in_reverse", "chosen_at_all")


@dataclass
class Memory:
    asked: dict[str, int]
    """How often each lemma was the metaphor."""
    answers: dict[str, dict[str, int]]
    """For each lemma, in how many of those places each other one was given."""

    @classmethod
    def of(cls, examples: Iterable[tuple[str, set[str]]]) -> Memory:
        asked: Counter[str] = Counter()
        answers: dict[str, Counter[str]] = {}
        for lemma, given in examples:
            asked[lemma] += 1
            answers.setdefault(lemma, Counter()).update(sorted(given))
        return cls(dict(asked), {lemma: dict(given) for lemma, given in answers.items()})

    @cached_property
    def _totals(self) -> Counter[str]:
        return Counter(answer for given in self.answers.values() for answer in given)

    def share(self, lemma: str, answer: str) -> float:
        return self.answers.get(lemma, {}).get(answer, 0) / (self.asked.get(lemma, 0) + 1)

    def features(self, lemma: str, candidates: Sequence[str]) -> np.ndarray:
        """(candidates, FEATURES)"""
        shares = np.sqrt([self.share(lemma, other) for other in candidates])
        return np.column_stack(
            [
                shares,
                (shares == 0) * np.log1p(self.asked.get(lemma, 0)),
                np.sqrt([self.share(other, lemma) for other in candidates]),
                np.log1p([self._totals[other] for other in candidates]),
            ]
        )
