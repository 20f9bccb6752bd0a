"""One rate with its interval, from counts by document."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spacy_admul.analysis.grouping import Grouping, Key, natural_order
from spacy_admul.analysis.intervals import proportions

# How many documents have each pair of counts (words, metaphors).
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
        words, metaphors = np.array(sorted(tally.elements())).reshape(-1, 2).T
        figures = [1000 * share.item() for share in proportions(metaphors[:, None], words)]
        rounded = (None if np.isnan(figure) else round(figure, 2) for figure in figures)
        return cls(len(words), int(words.sum()), metaphors.sum().item(), *rounded)


MIN_DOCS_FOR_INTERVAL = 5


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
