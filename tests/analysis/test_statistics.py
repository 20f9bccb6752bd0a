"""Short runs of the simulations. The manual has the figures of long ones."""

import numpy as np
import pytest
from scipy.stats import binom


@pytest.mark.parametrize(
    ("name", "n_studies"),
    [
        ("two_groups", 40),
        ("unequal_lengths", 30),
        ("four_groups", 15),
        ("confounded_strata", 20),
        ("speakers_in_one_group", 30),
        ("speakers_in_both_groups", 10),
        ("many_short_texts", 6),
        ("small_topic", 10),
    ],
)
def test_random_groups_seldom_differ(simulation, name, n_studies):
    alarms = simulation.false_alarms(getattr(simulation, name), n_studies)
    assert alarms.max() <= binom.ppf(0.995, n_studies, 0.05) / n_studies


def test_the_simulated_speakers_do_mislead_without_their_unit(simulation):
    assert simulation.false_alarms(simulation.speakers_without_unit, 20)[1] > 0.2


def test_a_planted_doubling_is_found_and_ranked_first(simulation):
    found, first, _ = simulation.planted_doubling(12, n_texts=150)
    assert min(found, first) > 0.9


def test_it_is_found_among_units_that_are_reassigned_in_bundles(simulation):
    effects = 1 + (np.arange(12) == simulation.PLANTED)
    generator = np.random.default_rng(0)
    table = simulation.two_groups(generator, n_texts=4000, effects=effects, sentences_a_text=1)
    top = table.filter(kind="domain").row(0, named=True)
    assert (top["item"], top["group"]) == (str(simulation.PLANTED), "1")
    assert top["q"] < 0.01 and top["ci_low"] < 1 < top["ci_high"]


def test_intervals_cover_at_thirty_units(simulation):
    assert 0.93 <= simulation.rate_coverage(400).mean() <= 0.97
