import numpy as np
import polars as pl
import pytest
from scipy.stats import false_discovery_control, permutation_test

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping


@pytest.fixture
def counted(record):
    def counted(n_marks, n_words, word="attack", **meta):
        result = record("", f"*{word}*. " * min(n_marks, 1), **meta)
        return result | {"n_words": n_words, "metaphors": result["metaphors"] * n_marks}

    return counted


def row(table, **values):
    return table.filter(**{"about": "", "kind": "all", **values}).row(0, named=True)


@pytest.mark.parametrize(
    ("counts", "log_likelihood", "log_ratio"),
    [
        # The log-likelihoods of UCREL's calculator, as quoted by the tests of CLiC.
        ((540, 116_000, 7525, 5_451_382), 534.64, 1.754),
        ((29, 116_000, 504, 5_451_382), 20.50, 1.435),
        ((7, 10_000, 0, 100_000), 33.57, 7.129),
        # WordSmith's manual: a log ratio of 3 is eight times as frequent.
        ((8, 100, 10, 1000), 15.54, 3),
    ],
)
def test_published_figures(study, counted, counts, log_likelihood, log_ratio):
    records = [counted(*counts[:2], side="a"), counted(*counts[2:], side="b")]
    found = row(study(records, by=["side"]).comparison, group="a")
    assert (found["log_likelihood"], found["log_ratio"]) == (log_likelihood, log_ratio)


def test_p_is_that_of_trying_every_assignment(study, counted):
    marks = np.array([30, 52, 41, 66, 38, 25, 33, 20, 45, 28, 36, 19])
    words = np.array([900, 1200, 1000, 1400, 800, 1100, 1000, 950, 1300, 1000, 900, 850])
    excess = marks - marks.sum() / words.sum() * words

    def statistic(*sides):
        means = [excess[side].sum() / words[side].sum() for side in sides]
        variances = [(excess[side] ** 2).sum() / words[side].sum() ** 2 for side in sides]
        return (means[0] - means[1]) / np.sqrt(sum(variances))

    exact = permutation_test((np.arange(5), np.arange(5, 12)), statistic).pvalue
    records = [counted(int(marks[n]), int(words[n]), side=n < 5) for n in range(12)]
    assert row(study(records, by=["side"]).comparison)["p"] == pytest.approx(exact, rel=0.2)


def test_columns_and_one_test_for_two_groups(study, record):
    texts = [
        "We *attack* _in_ May. They _attack_. It *soared*.",
        "We _fight_. It *soared* _in_ May.",
    ]
    records = [record(str(n), texts[n % 2], side="ab"[n % 2]) for n in range(16)]
    records += [record("x", "A *flood*.", side="a"), record("y", "A *flood*.", side="")]
    with keeping() as account:
        table = study(records, by=["side"]).comparison
    assert account.lines() == ["1 text left out of the comparison, as its group is blank."]
    war = row(table, kind="domain", item="WAR", group="a")
    expected = {"n_units": 9, "n": 16, "n_words": 66, "per_1000": 242.42, "n_texts": 8}
    expected |= {"rest_n": 8, "rest_n_words": 48, "share": 0.4848, "example": "We [attack] in May."}
    assert war | expected == war
    lemmas = [table.filter(kind="lemma", group=side).sort("item") for side in "ab"]
    assert lemmas[0]["p"].equals(lemmas[1]["p"])
    assert lemmas[0].filter(pl.col("p").is_null())["item"].to_list() == ["flood"]
    p, q = lemmas[0].select("p", "q").drop_nulls().to_numpy().T
    assert q == pytest.approx(false_discovery_control(p), rel=1e-3)
    assert table.equals(study(records, by=["side"]).comparison)


def test_one_finding_among_many_tests_survives_the_correction(study, record):
    common = " ".join(f"*w{n}*" for n in range(400))
    records = [record(str(n), common + " *attack*" * 3 * (n % 2), side=n % 2) for n in range(40)]
    found = study(records, by=["side"]).comparison.filter(pl.col("q") < 0.05, kind="lemma")
    assert "attack" in found["item"][:2] and found["q"][0] < 0.02


def test_a_difference_between_strata_is_not_one_between_groups(study, counted):
    cells = [("a", "old", 10)] * 12 + [("b", "old", 10)] * 3 + [("a", "new", 40)] * 3
    cells += [("b", "new", 40)] * 12
    records = [counted(n, 1000, side=side, era=era) for side, era, n in cells]
    assert row(study(records, by=["side"]).comparison)["q"] < 0.05
    found = row(study(records, by=["side", "era"]).comparison)
    assert (found["log_ratio"], found["log_likelihood"], found["p"]) == (0, 0, 1)


def test_a_unit_in_both_groups_is_compared_with_itself(study, counted):
    levels = [10, 300, 40, 150, 80, 500, 20, 220, 60, 100]
    records = [
        counted(int(level * factor), 5000, side=side, speaker=level)
        for level in levels
        for side, factor in (("a", 1.5), ("b", 1))
    ]
    assert row(study(records, by=["side"]).comparison)["p"] > 0.2
    paired = row(study(records, by=["side"], unit="speaker").comparison)
    assert paired["p"] < 0.05 and paired["n_units"] == 10


def test_a_topic_against_the_other_sentences_of_its_texts(study, record):
    text = "Jobs *soared* today. " * 3 + "We met there. " * 6 + "We *attack* them."
    records = [record(str(n), text) for n in range(12)] + [record("other", "It *soared*.")]
    table = study(records, about=["work=job*"]).comparison
    found = row(table, about="work", kind="domain", item="HEIGHT")
    assert [found[name] for name in ("n", "n_words", "rest_n", "rest_n_words")] == [36, 108, 0, 252]
    assert found["q"] < 0.05


def test_too_few_units_show_nothing_and_no_text_is_no_zero(study, counted, record):
    records = [
        record(str(n), "Jobs *soared*." if n < 3 else "It *soared*.", side=n < 3) for n in range(6)
    ]
    with keeping() as account:
        table = study(records, by=["side"], about=["work=jobs"]).comparison
    assert table["p"].count() == 0
    assert "nothing can be shown" in account.lines()[0]
    empty = row(table, about="work", group="false")
    assert (empty["n"], empty["per_1000"], empty["example"]) == (None, None, "no text")


def test_one_group_is_refused(study, counted):
    with pytest.raises(AdmulError, match="two groups or more"):
        _ = study([counted(1, 9, side="a"), counted(1, 9, side="")], by=["side"]).comparison
