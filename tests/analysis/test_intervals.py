import numpy as np
import pytest
from scipy import sparse, special, stats

from spacy_admul.analysis.intervals import log_ratios, proportions


def counts(n, seed=1):
    generator = np.random.default_rng(seed)
    words = generator.integers(5, 2000, n)
    return generator.binomial(words, generator.uniform(0, 0.3, n))[:, None], words


def test_the_closed_form_is_what_leaving_out_each_unit_gives():
    hits, words = counts(12)
    rate = hits.sum() / words.sum()
    without = [np.delete(hits, n).sum() / np.delete(words, n).sum() for n in range(12)]
    error = np.sqrt(11 / 12 * ((without - rate) ** 2).sum())
    t = stats.t.ppf(0.975, words.sum() ** 2 / (words**2).sum() - 1)
    low, high = special.expit(special.logit(rate) + np.array([-t, t]) * error / rate / (1 - rate))
    assert np.ravel(proportions(hits, words)) == pytest.approx([rate, low, high])


def test_with_many_units_it_agrees_with_a_bootstrap():
    hits, words = counts(600)
    expected = stats.bootstrap(
        (hits[:, 0], words),
        lambda h, w, axis: h.sum(axis) / w.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=0,
    ).confidence_interval
    assert np.ravel(proportions(hits, words)[1:]) == pytest.approx(expected, abs=0.001)


def test_each_sample_needs_five_units_with_words():
    words = np.array([10, 10, 10, 10, 0] + [10] * 5 + [0] * 5)
    found = proportions(words[:, None] // 10, words, np.repeat([0, 1, 2], 5))
    expected = [[0.1, 0.1, np.nan], [np.nan, 0.1, np.nan], [np.nan, 0.1, np.nan]]
    np.testing.assert_allclose(np.squeeze(found), expected)


def test_no_hits_is_no_certainty():
    _, low, high = proportions(np.zeros((10, 1)), np.full(10, 100))
    exact = stats.binomtest(0, 1000).proportion_ci()
    assert (low.item(), high.item()) == pytest.approx(exact)


def test_what_units_share_cancels_out_of_a_ratio():
    hits, words = counts(30)
    found = log_ratios((sparse.csr_array(2 * hits), words), (sparse.csr_array(hits), words), (1, 1))
    assert np.ravel(found) == pytest.approx([1, 1, 1])
