"""Timing two contestants in turns, so that a change in the machine's load hits both alike."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from time import perf_counter

# Prepares a round, untimed. It returns the work to time and the number of words in that work.
Contestant = Callable[[], tuple[Callable[[], object], int]]


@dataclass
class Race:
    """Medians over the rounds, in words a second."""

    work: str
    peer_name: str
    ours: float
    peer: float

    @property
    def ratio(self) -> float:
        return self.ours / self.peer


def seconds(work: Callable[[], object]) -> float:
    # Loading leaves garbage, whose collection would otherwise fall into some rounds.
    gc.collect()
    start = perf_counter()
    work()
    return perf_counter() - start


def rate(contestant: Contestant) -> float:
    work, n_words = contestant()
    return n_words / seconds(work)


def race(work: str, peer_name: str, ours: Contestant, peer: Contestant, rounds: int) -> Race:
    rates = [(rate(ours), rate(peer)) for _ in range(rounds)]
    return Race(work, peer_name, *(median(column) for column in zip(*rates, strict=True)))
