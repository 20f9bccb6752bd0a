"""Metaphors per 1,000 words, with intervals that resample documents."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spacy_admul.analysis.grouping import Grouping, Key, natural_order

MIN_DOCS_FOR_INTERVAL = 5
_RESAMPLES = 2000
_SEED = 0
_CELLS_AT_ONCE = 1_000_000

# How many documents have each pair of counts (words, metaphors). A million posts have few pairs.
Tally = Counter[tuple[int, float]]


@dataclass(frozen=True)
class Rate:
    n_docs: int
    n_words: int
    n_metaphors: float
    per_1000: float | None
    ci_low: float | None
    ci_high: float | None

    @classmethod
    def of(cls, tally: Tally) -> "Rate":
        n_words = sum(words * docs for (words, _), docs in tally.items())
        n_metaphors = sum(metaphors * docs for (_, metaphors), docs in tally.items())
        per_1000 = round(1000 * n_metaphors / n_words, 2) if n_words else None
        return cls(tally.total(), n_words, n_metaphors, per_1000, *_interval(tally))


@dataclass(frozen=True)
class Group:
    values: tuple[str, ...]
    rate: Rate
    tickets: list[int]


class GroupRates:
    """Counts documents as they stream past, and gives each group's rate at the end."""

    def __init__(self, by: Sequence[str]) -> None:
        self._grouping = Grouping(by)
        self._tickets: dict[Key, int] = {}
        self._tallies: defaultdict[int, Tally] = defaultdict(Counter)

    def add(self, record: Mapping[str, Any]) -> int:
        """Count a record. The number returned will be among its group's `tickets`."""
        key = self._grouping.key(record["id"], record["meta"])
        ticket = self._tickets.setdefault(key, len(self._tickets))
        self._tallies[ticket][record["n_words"], record["n_metaphors"]] += 1
        return ticket

    def groups(self) -> list[Group]:
        members = defaultdict(list)
        for key, ticket in self._tickets.items():
            members[self._grouping.values(key)].append(ticket)
        return [
            Group(values, Rate.of(sum((self._tallies[t] for t in tickets), Counter())), tickets)
            for values, tickets in sorted(members.items(), key=lambda item: natural_order(item[0]))
        ]


def _interval(tally: Tally) -> tuple[float | None, float | None]:
    """The 95% percentile bootstrap interval. It doesn't depend on the documents' order."""
    pairs = sorted(pair for pair in tally if pair[0])
    frequencies = np.array([tally[pair] for pair in pairs])
    n_docs = frequencies.sum()
    if n_docs < MIN_DOCS_FOR_INTERVAL:
        return None, None
    generator = np.random.default_rng(_SEED)
    step = max(1, _CELLS_AT_ONCE // len(pairs))
    # Drawing how often each pair comes up is resampling the documents, without holding them.
    words, metaphors = np.concatenate(
        [
            generator.multinomial(n_docs, frequencies / n_docs, min(step, _RESAMPLES - done))
            @ np.array(pairs)
            for done in range(0, _RESAMPLES, step)
        ]
    ).T
    low, high = np.percentile(1000 * metaphors / words, [2.5, 97.5]).tolist()
    return round(low, 2), round(high, 2)
