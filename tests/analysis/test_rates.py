from collections import Counter

import numpy as np
import pytest
from scipy.stats import bootstrap

from spacy_admul.analysis.rates import Rate


def test_interval_matches_a_plain_bootstrap_of_documents():
    generator = np.random.default_rng(1)
    words = generator.integers(5, 2000, 600)
    metaphors = generator.binomial(words, generator.uniform(0, 0.3, 600))
    expected = bootstrap(
        (words, metaphors),
        lambda w, m, axis: 1000 * m.sum(axis) / w.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=4000,
        rng=generator,
    ).confidence_interval
    pairs = list(zip(words.tolist(), metaphors.tolist(), strict=True))
    rate = Rate.of(Counter(pairs))
    assert (rate.ci_low, rate.ci_high) == pytest.approx(expected, abs=1)
    assert rate == Rate.of(Counter(reversed(pairs)))


def test_an_interval_needs_five_documents_with_words():
    assert Rate.of(Counter({(10, 1): 4, (0, 0): 3})) == Rate(7, 40, 4, 100.0, None, None)
    assert Rate.of(Counter({(10, 1): 5, (0, 0): 3})) == Rate(8, 50, 5, 100.0, 100.0, 100.0)


def test_no_words_means_no_rate():
    assert Rate.of(Counter({(0, 0): 6})) == Rate(6, 0, 0, None, None, None)
