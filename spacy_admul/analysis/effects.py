"""How large a difference is: the counts, the log ratio and the log-likelihood."""

import numpy as np
from scipy.special import xlogy

from spacy_admul.analysis.counting import numbered
from spacy_admul.analysis.designs import Portions
from spacy_admul.analysis.intervals import log_ratios, summed


def effects(portions: Portions) -> dict[str, np.ndarray]:
    """For each item, the group's figures against the rest's. NaN where a side has no words.

    Strata are weighted as by Mantel and Haenszel, so that a difference between strata doesn't pass
    for one between groups. With one stratum, these are the usual formulas.
    """
    member, words = portions.member, portions.words
    n, rest_n = (side.astype(float) @ portions.counts for side in (member, ~member))
    n_words, rest_n_words = words[member].sum(), words[~member].sum()
    stratum = numbered(portions.stratum)[0]
    share = (np.bincount(stratum, member * words) / np.bincount(stratum, words))[stratum]
    unit, first = numbered(portions.unit)
    ratio, log_likelihood = np.full((3, len(n)), np.nan), np.full(len(n), np.nan)
    if ((share > 0) & (share < 1)).any():
        sides = [summed(unit, len(first), w) for w in (member * (1 - share), ~member * share)]
        for side in sides:
            side.eliminate_zeros()
        one, other = ((side @ portions.counts, side @ words) for side in sides)
        ratio = np.array(log_ratios(one, other, (1 / n_words, 1 / rest_n_words)))
        ratio[:, n + rest_n == 0] = np.nan
        with np.errstate(divide="ignore", invalid="ignore"):
            terms = [
                xlogy(found, np.where(found > 0, found / (weights @ portions.counts), 1))
                for found, weights in ((n, share), (rest_n, 1 - share))
            ]
        log_likelihood = np.maximum(2 * (terms[0] + terms[1]), 0)
    return {
        "n_units": np.full(len(n), len(np.unique(unit[member]))),
        "n": n.astype(np.int64),
        "n_words": np.full(len(n), n_words),
        "rest_n": rest_n.astype(np.int64),
        "rest_n_words": np.full(len(n), rest_n_words),
        **dict(zip(("log_ratio", "ci_low", "ci_high"), ratio, strict=True)),
        "log_likelihood": log_likelihood,
    }
