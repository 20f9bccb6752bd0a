"""What a comparison may reassign: whole units, or the portions of a unit that spans groups."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import betainc

from spacy_admul.analysis.counting import numbered
from spacy_admul.analysis.intervals import summed
from spacy_admul.analysis.permutation import Design

# Beyond this many whole units, they too are reassigned in bundles.
_MAX_SINGLE_UNITS = 1500
_MAX_BUNDLES = 100
_ROWS_AT_ONCE = 50
_MIN_TURNS, _MAX_TURNS = 12, 40


@dataclass(frozen=True)
class Portions:
    """Texts or sentences that have words, each in the group or in the rest."""

    member: np.ndarray
    text: np.ndarray
    unit: np.ndarray
    stratum: np.ndarray
    words: np.ndarray
    counts: sparse.csr_array

    def __getitem__(self, chosen: np.ndarray) -> Portions:
        return self if chosen.all() else Portions(*(part[chosen] for part in vars(self).values()))


def design_for(portions: Portions, generator: np.random.Generator, *, whole: bool) -> Design | None:
    """None if nothing can be reassigned. Units that lie on one side count only if `whole`."""
    spans = _spans(portions)
    parts = []
    if spans.any():
        inner = portions[spans]
        unit = numbered(inner.unit)[0]
        bundle = generator.permutation(unit.max() + 1)[unit] % _MAX_BUNDLES
        parts.append(_turned(inner, numbered(unit, inner.stratum)[0], bundle, generator))
    if whole and not spans.all():
        parts.append(_between(portions[~spans], generator))
    if len(parts) < 2:
        return parts[0] if parts else None
    within, between = parts
    return Design(
        np.concatenate([within.block, between.block + within.block.max() + 1]),
        np.concatenate([within.member, between.member]),
        np.concatenate([within.words, between.words]),
        np.concatenate([within.residuals, between.residuals]),
    )


def least_p(portions: Portions, design: Design, *, whole: bool) -> np.ndarray:
    """For each item, the p of a binomial test on its marks, thinned as much as they cluster.

    Reassignment can't vouch for a rare item if one side has the longer texts or sentences: it would
    find it remarkable that the item falls where most of the words are.
    """
    spans = _spans(portions)
    cell = numbered(portions.stratum, np.where(spans, portions.unit + 1, 0))[0]
    weight = np.where(spans, 1, 1 / np.bincount(portions.unit)[portions.unit])
    share, chance = (
        (np.bincount(cell, portions.member * size) / np.bincount(cell, size))[cell]
        for size in (portions.words, weight)
    )
    counts = (share > 0) & (share < 1) & (spans | whole)
    total, found, expected, variance, if_independent = (
        (counts * part) @ portions.counts
        for part in (1.0, portions.member, share, share * (1 - share), chance * (1 - chance))
    )
    chances = (design.expected * (1 - design.expected)).astype(np.float32)
    if_reassigned = np.einsum("r,ri,ri->i", chances, design.residuals, design.residuals)
    # The difference under test is no sign of clustering.
    unit_shares = np.bincount(portions.unit, portions.words) / portions.words.sum()
    if_reassigned -= (found - expected) ** 2 * (unit_shares**2).sum()
    # Only an item that most portions have can be spread more evenly than by chance.
    rarity = 1 - np.bincount(portions.counts.indices, minlength=len(total)) / len(share)
    with np.errstate(divide="ignore", invalid="ignore"):
        clustering = np.maximum(if_reassigned / if_independent, np.maximum(rarity, 1e-3))
        rate = expected / total
        kept = total * rate * (1 - rate) / (clustering * variance)
        # Jeffreys's half a mark on each side.
        tail = betainc(kept * found + 0.5, kept * (total - found) + 0.5, rate)
    return np.fmin(2 * np.minimum(tail, 1 - tail), 1)


def _spans(portions: Portions) -> np.ndarray:
    n_members = np.bincount(portions.unit, portions.member)
    return ((n_members > 0) & (n_members < np.bincount(portions.unit)))[portions.unit]


def _between(portions: Portions, generator: np.random.Generator) -> Design:
    """A unit with text in several strata is reassigned in the one that has most of its words."""
    unit, first = numbered(portions.unit)
    gather, member = summed(unit, len(first)), portions.member[first]
    stratum = numbered(portions.stratum)[0]
    spread = sparse.csr_array((portions.words.astype(float), (unit, stratum)))
    by_stratum = summed(stratum, spread.shape[1], 1 / spread.sum(axis=0)[stratum])
    stratum_rates = by_stratum @ portions.counts
    block = numbered(spread.argmax(axis=1) if spread.shape[1] > 1 else 0 * first)[0]
    words, counts = spread.sum(axis=1), gather @ portions.counts
    if len(first) <= _MAX_SINGLE_UNITS:
        in_block = summed(block, block.max() + 1, 1 / np.bincount(block, words)[block])
        block_excess = in_block @ counts - in_block @ spread @ stratum_rates
        residuals = np.empty(counts.shape, np.float32)
        for rows in np.array_split(np.arange(len(first)), 1 + len(first) // _ROWS_AT_ONCE):
            expected = spread[rows] @ stratum_rates + block_excess[block[rows]] * words[rows, None]
            residuals[rows] = (counts[rows] - expected).toarray()
        return Design(block, member, words, residuals)
    # Each block is dealt into hands with like shares of members, and each hand goes to a bundle.
    n_members = np.bincount(block, member).astype(int)
    n_hands = np.clip(np.minimum(n_members, np.bincount(block) - n_members), 1, _MAX_BUNDLES)
    hand = numbered(block, _places(block, member, generator) % n_hands[block])[0]
    units = Portions(member, first, first, block, words, counts)
    return _turned(units, hand, hand % _MAX_BUNDLES, generator, (spread, stratum_rates))


def _turned(
    portions: Portions,
    ring: np.ndarray,
    bundle: np.ndarray,
    generator: np.random.Generator,
    expected: tuple[sparse.csr_array, sparse.csr_array] | None = None,
) -> Design:
    """Reassignment within rings, at a cost that doesn't grow with the number of permutations.

    The portions of a ring stand in a circle, in random order but with the members together. Turning
    the circle by equal steps gives assignments that are all as likely as the real one. A bundle's
    rings turn together, making a block with a row for each turn. The first is the real one.
    """
    n_bundles = bundle.max() + 1
    n_turns = int(np.clip(_MAX_SINGLE_UNITS // n_bundles, _MIN_TURNS, _MAX_TURNS))
    place = _places(ring, portions.member, generator)
    size, n_members = np.bincount(ring), np.bincount(ring, portions.member)[ring]
    ring_words, phase = (
        np.bincount(ring, portions.words),
        generator.integers(n_turns, size=len(size)),
    )
    gather = summed(bundle, n_bundles)
    residuals = np.empty((n_bundles, n_turns, portions.counts.shape[1]), np.float32)
    for turn in range(n_turns):
        member = (place + ((turn * size + phase) // n_turns)[ring]) % size[ring] < n_members
        share = np.bincount(ring, member * portions.words) / ring_words
        gather.data = (member - share[ring])[gather.indices]
        found = gather @ portions.counts
        if expected and expected[0].shape[1] > 1:
            found -= gather @ expected[0] @ expected[1]
        residuals[:, turn] = found.toarray()
    residuals -= residuals.mean(axis=1, keepdims=True)
    block = np.repeat(np.arange(n_bundles), n_turns)
    words = np.bincount(bundle, portions.words)[block] / n_turns
    is_real = np.arange(len(block)) % n_turns == 0
    return Design(block, is_real, words, residuals.reshape(len(block), -1))


def _places(ring: np.ndarray, member: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Each portion's place in its ring: random, but with the members first."""
    order = np.argsort(2.0 * ring + ~member + generator.random(len(ring)))
    size = np.bincount(ring)
    places = np.empty(len(ring), np.int64)
    places[order] = np.arange(len(ring)) - (np.cumsum(size) - size)[ring[order]]
    return places
