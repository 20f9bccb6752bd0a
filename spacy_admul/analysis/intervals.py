"""95% intervals that resample units, by the jackknife: each unit is left out in turn.

For a ratio of sums that has a closed form, so it takes no random numbers, and half a million units
cost no more than their counts. With few units of unequal size it also covers far better than a
percentile bootstrap.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

MIN_UNITS = 5
_TAIL = 0.025
_ZERO_COUNT = 0.5


class Interval(NamedTuple):
    """NaN stands for what can't be estimated."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray


def summed(rows: np.ndarray, n_rows: int, weights: np.ndarray | None = None) -> sparse.csr_array:
    """The matrix that adds row `i` of whatever it multiplies to row `rows[i]`."""
    weights = np.ones(len(rows)) if weights is None else weights
    columns = (weights, rows.astype(np.int32), np.arange(len(rows) + 1, dtype=np.int32))
    return sparse.csc_array(columns, (n_rows, len(rows))).tocsr()


def proportions(
    hits: np.ndarray | sparse.csr_array, trials: np.ndarray, sample: np.ndarray | None = None
) -> Interval:
    """Σ hits / Σ trials: a rate of metaphors, or precision, recall or F1.

    `hits` has a row for each unit and a column for each thing counted among its `trials`. `sample`
    numbers the sample that each unit is in, and the result has a row for each: by default, one.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        pooled = _Jackknife.of(hits, trials, sample)
        share = pooled.share
        error = np.sqrt(_variance(pooled.gather, pooled.own, pooled.common))
        # On the logit scale, an interval stays between 0 and 1.
        margin = _critical(pooled.freedom)[:, None] * error / (1 - share)
        low, high = (special.expit(special.logit(share) + side * margin) for side in (-1, 1))
        # No resample varies at 0 or 1, so those take the exact binomial limit.
        limit = _TAIL ** (1 / pooled.trials[:, None])
    low = np.select([share == 0, share == 1], [0, limit], low)
    high = np.select([share == 0, share == 1], [1 - limit, 1], high)
    enough = pooled.n_units[:, None] >= MIN_UNITS
    return Interval(share, np.where(enough, low, np.nan), np.where(enough, high, np.nan))


def log_ratios(
    first: tuple[sparse.csr_array, np.ndarray],
    second: tuple[sparse.csr_array, np.ndarray],
    zero_rates: tuple[float, float],
) -> Interval:
    """The base 2 logarithm of one proportion over another, for each column of their hits.

    Both are hits and trials of the same units, so a unit may count on both sides. `zero_rates` are
    the proportions that one hit would give: half of that stands in for none.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        one, other = _Jackknife.of(*first), _Jackknife.of(*second)
        variance = _variance(one.gather, one.own - other.own, one.common - other.common)
        sides = [_variance(side.gather, side.own, side.common) for side in (one, other)]
        is_zero = [side.share == 0 for side in (one, other)]
        sides = [np.where(z, 1 / _ZERO_COUNT, v) for z, v in zip(is_zero, sides, strict=True)]
        variance = np.where(is_zero[0] | is_zero[1], sides[0] + sides[1], variance)
        # Welch and Satterthwaite's degrees of freedom.
        freedom = sum(sides) ** 2 / (sides[0] ** 2 / one.freedom + sides[1] ** 2 / other.freedom)
        if ((first[1] > 0) & (second[1] > 0)).any():
            freedom = np.minimum(freedom, max(one.freedom[0], other.freedom[0]))
        margin = np.where(variance > 0, _critical(freedom) * np.sqrt(variance) / np.log(2), 0)
        estimate = np.log2(
            np.where(is_zero[0], _ZERO_COUNT * zero_rates[0], one.share)
            / np.where(is_zero[1], _ZERO_COUNT * zero_rates[1], other.share)
        )
    if min(one.n_units[0], other.n_units[0]) < MIN_UNITS:
        margin = np.full_like(margin, np.nan)
    return Interval(estimate[0], (estimate - margin)[0], (estimate + margin)[0])


@dataclass(frozen=True)
class _Jackknife:
    """Leaving out a unit lowers a proportion by `own - common` of itself. Keeping the two apart
    keeps the first sparse."""

    share: np.ndarray
    trials: np.ndarray
    n_units: np.ndarray
    freedom: np.ndarray
    gather: sparse.csr_array
    own: sparse.csr_array
    common: np.ndarray

    @classmethod
    def of(
        cls,
        hits: np.ndarray | sparse.csr_array,
        trials: np.ndarray,
        sample: np.ndarray | None = None,
    ) -> _Jackknife:
        sample = np.zeros(len(trials), int) if sample is None else sample
        trials = np.asarray(trials, float)
        gather = summed(sample, sample.max(initial=0) + 1)
        counts = sparse.csr_array(hits)
        total, n_units = gather @ trials, gather @ (trials > 0)
        share = (gather @ counts).toarray() / total[:, None]
        scale = np.sqrt(1 - 1 / n_units)[sample] / (total[sample] - trials)
        row = np.repeat(np.arange(len(trials), dtype=np.int32), np.diff(counts.indptr))
        values = counts.data * scale[row]
        values /= share[sample[row], counts.indices]
        own = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
        # A few long units hold less information than their number suggests.
        freedom = np.maximum(total**2 / (gather @ trials**2) - 1, 1)
        return cls(share, total, n_units, freedom, gather, own, scale * trials)


def _variance(gather: sparse.csr_array, own: sparse.csr_array, common: np.ndarray) -> np.ndarray:
    squares = (gather @ own.power(2) - 2 * (gather * common).tocsr() @ own).toarray()
    return np.maximum(squares + (gather @ common**2)[:, None], 0)


def _critical(freedom: np.ndarray) -> np.ndarray:
    distinct, at = np.unique(freedom, return_inverse=True)
    return special.stdtrit(distinct, 1 - _TAIL)[at]
