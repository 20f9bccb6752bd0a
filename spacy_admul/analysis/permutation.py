"""Permutation tests of many items at once, and their correction for being many."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from spacy_admul.analysis.intervals import summed

LEVEL = 0.05
_BANK = 2000
_FIRST_ROUND = 250
# An item is settled once this many permutations are as extreme as the data, in a family of up to
# `_SMALL_FAMILY` tests and in a larger one: p is then known to about 5%, or 20%.
_SMALL_FAMILY, _ENOUGH_IF_SMALL, _ENOUGH_IF_LARGE = 100, 400, 25
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Design:
    """Rows that would be interchangeable within their `block` if the group made no difference."""

    block: np.ndarray
    member: np.ndarray
    words: np.ndarray
    residuals: np.ndarray
    """For each row and item, the marks beyond those that its words would lead one to expect."""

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

    def __init__(self, design: Design, generator: np.random.Generator) -> None:
        order = np.argsort(design.block, kind="stable")
        self._block = design.block[order]
        self._generator = generator
        gather = summed(self._block, self._block.max() + 1)
        member, size = design.member[order], gather.sum(axis=1)
        self._words = (design.words[order] / design.words.sum()).astype(np.float32)
        self._residuals = design.residuals[order].astype(np.float32)
        expected = (gather @ member / size)[self._block]
        self._bank = (member[self._shuffles(_BANK)] - expected).astype(np.float32)
        observed = (member - expected).astype(np.float32)[None]
        self._observed = _statistics(observed, self._words[None], self._residuals[None])[0, 0]
        # For each item, how many permutations were tried, and how many were as low or as high.
        self._tried, self._lower, self._higher = np.zeros((3, len(self._observed)), np.int64)

    @property
    def p(self) -> np.ndarray:
        """Twice the smaller tail, since the statistic of a rare item is far from symmetric."""
        return np.minimum(2 * (self.n_extreme + 1) / (self._tried + 1), 1)

    @property
    def n_extreme(self) -> np.ndarray:
        return np.minimum(self._lower, self._higher)

    def permute(self, items: np.ndarray, n_permutations: int) -> None:
        bank = self._bank[:n_permutations]
        n_uses = -(-n_permutations // len(bank))
        width = max(1, _CELLS_AT_ONCE // max(bank.shape))
        for chosen in np.array_split(items, -(-len(items) // width)) if len(items) else ():
            residuals, observed = self._residuals[:, chosen], self._observed[chosen]
            # Rounding must not break a tie.
            slack = 1e-4 * (1 + np.abs(observed))
            step = max(1, width // len(chosen))
            for done in range(0, n_uses, step):
                orders = self._shuffles(min(step, n_uses - done))
                found = _statistics(bank, self._words[orders], residuals[orders])
                self._lower[chosen] += (found <= observed + slack).sum(axis=(0, 1))
                self._higher[chosen] += (found >= observed - slack).sum(axis=(0, 1))
        self._tried[items] += n_uses * len(bank)

    def _shuffles(self, n: int) -> np.ndarray:
        return np.argsort(self._block + self._generator.random((n, len(self._block))), axis=1)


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


def family_p_and_q(
    tests: list[PermutationTest], items: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """p and Benjamini and Hochberg's q, for each test and each of its `items`.

    An item gets more permutations until its p is known well enough, or is small enough to survive
    the correction with room to spare, however large the family is.
    """
    from scipy.stats import false_discovery_control

    size = len(tests) * len(items)
    is_small = size <= _SMALL_FAMILY
    enough = _ENOUGH_IF_SMALL if is_small else _ENOUGH_IF_LARGE
    room = 50 if is_small else 3
    is_open = np.ones((len(tests), len(items)), bool)
    tried, more = 0, _BANK if is_small else _FIRST_ROUND
    while True:
        for test, chosen in zip(tests, is_open, strict=True):
            test.permute(items[chosen], more)
        tried += more
        more = 3 * tried
        p = np.array([test.p[items] for test in tests])
        q = false_discovery_control(p.ravel()).reshape(p.shape)
        extreme = np.array([test.n_extreme[items] for test in tests])
        is_open = (extreme < enough) & (q > LEVEL / room)
        if not is_open.any() or tried > 2 * size * room / LEVEL:
            return p, q
