"""Permutation tests of many items at once, and their correction for being many."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

LEVEL = 0.05
_BANK = 2000
_SMALL_FAMILY = 100
_CELLS_AT_ONCE = 1_000_000


class _Effort(NamedTuple):
    first_round: int
    enough: int
    """An item is settled once so many permutations are as extreme as the data."""
    room: int
    """It needs no more either once its q is under `LEVEL` by this factor."""


# These give p to about 5% in a small family, and 20% in a large one.
_SMALL, _LARGE = _Effort(_BANK, 400, 50), _Effort(250, 25, 3)


@dataclass(frozen=True)
class Design:
    """Rows that would be interchangeable within their `block` if the group made no difference."""

    block: np.ndarray
    member: np.ndarray
    words: np.ndarray
    residuals: np.ndarray
    """For each row and item, the marks beyond those that its words would lead one to expect."""

    @property
    def expected(self) -> np.ndarray:
        """Each row's chance of being a member."""
        return (np.bincount(self.block, self.member) / np.bincount(self.block))[self.block]

    def can_show_a_difference(self) -> bool:
        """Whether there are so many arrangements that the most extreme is significant."""
        size, members = np.bincount(self.block), np.bincount(self.block, self.member)
        with np.errstate(over="ignore"):
            return bool(special.comb(size, members).prod() > 2 / LEVEL)


class PermutationTest:
    """Two-sided tests of one group against the rest, on a studentised difference of rates.

    With `a` for membership and `s` for the group's share of the words, the statistic is
    Σ (a - s) e / √Σ (a - s)² e² over the residuals `e`. In one block, that is the difference of the
    two rates over its standard error.

    Shuffling costs far more than multiplying. So a bank of shuffles is drawn once, and is used
    again and again on the residuals, which are shuffled once for each use.
    """

    def __init__(
        self, design: Design, least: np.ndarray, family_size: int, generator: np.random.Generator
    ) -> None:
        """No item's p will be under its `least`. The first round of permutations is made at once,
        so that only the items that it leaves open take up memory."""
        self.effort = _SMALL if family_size <= _SMALL_FAMILY else _LARGE
        self._least, self._generator = least, generator
        self._block, self._residuals = design.block, design.residuals
        self._by_block = np.argsort(design.block, kind="stable")
        self._words = (design.words / design.words.sum()).astype(np.float32)
        self._member, self._expected = design.member, design.expected.astype(np.float32)
        self._bank = design.member[self._shuffles(_BANK)]
        # For each item, how many permutations were tried, and how many were as low or as high.
        self._tried, self._lower, self._higher = np.zeros((3, len(least)), np.int64)
        self._open = np.arange(len(least))
        self.permute(np.ones(len(least), bool), self.effort.first_round)

    @property
    def p(self) -> np.ndarray:
        """Twice the smaller tail, since the statistic of a rare item is far from symmetric."""
        return np.clip(self._tail(1), self._least, 1)

    def permute(self, wanted: np.ndarray, n_permutations: int) -> bool:
        """More permutations for the `wanted` items. Returns False if all of them are settled."""
        columns = np.flatnonzero(wanted[self._open])
        if not len(columns):
            return False
        bank = self._bank[:n_permutations] - self._expected
        real = (self._member - self._expected)[None]
        n_uses = -(-n_permutations // len(bank))
        width = max(1, _CELLS_AT_ONCE // max(bank.shape))
        for chosen in np.array_split(columns, -(-len(columns) // width)):
            items, residuals = self._open[chosen], self._residuals[:, chosen]
            observed = _statistics(real, self._words[None], residuals[None])[0, 0]
            # Rounding must not break a tie.
            slack = 1e-4 * (1 + np.abs(observed))
            step = max(1, width // len(chosen))
            for done in range(0, n_uses, step):
                orders = self._shuffles(min(step, n_uses - done))
                found = _statistics(bank, self._words[orders], residuals[orders])
                self._lower[items] += (found <= observed + slack).sum(axis=(0, 1))
                self._higher[items] += (found >= observed - slack).sum(axis=(0, 1))
            self._tried[items] += n_uses * len(bank)
        is_open = np.minimum(self._lower, self._higher) < self.effort.enough
        is_open = (is_open & (self._tail(3) >= self._least))[self._open]
        self._open, self._residuals = self._open[is_open], self._residuals[:, is_open]
        return True

    def _tail(self, more: int) -> np.ndarray:
        return 2 * (np.minimum(self._lower, self._higher) + more) / (self._tried + 1)

    def _shuffles(self, n: int) -> np.ndarray:
        orders = np.empty((n, len(self._block)), np.int64)
        orders[:, self._by_block] = np.argsort(self._block + self._generator.random(orders.shape))
        return orders


def _statistics(bank: np.ndarray, words: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """Bank (shuffles, rows), words (uses, rows) and residuals (uses, rows, items) give the
    statistic for each (shuffle, use, item)."""
    n_uses, n_rows, n_items = residuals.shape
    flat = residuals.transpose(1, 0, 2).reshape(n_rows, -1)
    squares, shape = flat * flat, (len(bank), n_uses, n_items)
    # The bank is centred on the share of rows; this moves it to the share of words.
    shift = (bank @ words.T)[:, :, None]
    total = squares.sum(axis=0).reshape(shape[1:])
    variance = ((bank * bank) @ squares).reshape(shape)
    variance += shift * (shift * total - 2 * (bank @ squares).reshape(shape))
    return (bank @ flat).reshape(shape) / np.sqrt(np.maximum(variance, 1e-6 * total + 1e-6))


def p_and_q(tests: list[PermutationTest]) -> tuple[np.ndarray, np.ndarray]:
    """p and Benjamini and Hochberg's q, for each test of a family and each of its items.

    An item gets more permutations until its p is known well enough, or is small enough to survive
    the correction with room to spare, however large the family is.
    """
    from scipy.stats import false_discovery_control

    tried, _, room = tests[0].effort
    while True:
        p = np.array([test.p for test in tests])
        q = false_discovery_control(p.ravel()).reshape(p.shape)
        if tried > 2 * p.size * room / LEVEL:
            return p, q
        wanted = zip(tests, q > LEVEL / room, strict=True)
        if not sum(test.permute(items, 3 * tried) for test, items in wanted):
            return p, q
        tried *= 4
