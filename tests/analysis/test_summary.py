import pytest

from spacy_admul.errors import AdmulError

FIGURES = ["n_docs", "n_words", "n_metaphors", "per_1000", "ci_low", "ci_high"]


def test_one_row_for_each_text(study, record):
    table = study([record("007", "Prices *soared* _in_ May."), record("007", "")]).summary()
    assert table.columns == ["id", *FIGURES]
    assert table.rows() == [("007", 1, 4, 2, 500, None, None), ("007", 1, 0, 0, None, None, None)]


def test_groups_pool_their_words(study, record):
    records = [record("x", "It *soared*.", party="red", date="1/2/2020")] + [
        record("", "*Floods*." + " So it is." * n, party="blue", date=f"{n + 10}/3/2019")
        for n in range(5)
    ]
    table = study(records, by=["party", "date:month"]).summary()
    assert table.columns == ["party", "date:month", *FIGURES]
    blue, red = table.rows()
    assert red == ("red", "2020-02", 1, 2, 1, 500, None, None)
    assert blue[:6] == ("blue", "2019-03", 5, 35, 5, 142.86)
    assert 0 < blue[6] < 142.86 < blue[7] < 1000


def test_a_small_rate_is_not_zero(study, record):
    assert study([record("", "*Floods*") | {"n_words": 10**6}]).summary()["per_1000"][0] == 0.001


@pytest.mark.parametrize(("words", "n"), [("all", 3), ("content", 2), ("vivid", 1)])
def test_selections(study, record, words, n):
    table = study([record("", "We *fight* and _attack_ _in_ May.")], words=words).summary()
    assert table.select("n_words", "n_metaphors").row(0) == (6, n)


def test_topics_and_domains(study, record):
    records = [
        record("1", "Jobs *soared* again. We *fight*.", party="a"),
        record("2", "We *fight* _in_ May.", party="b"),
    ]
    table = study(records, by=["party", "metaphor_domain"], about=["work=jobs"]).summary()
    assert table.drop("per_1000", "ci_low", "ci_high").rows()[3:10] == [
        ("", "b", "", 1, 4, 2, ""),
        ("", "b", "HEIGHT", 1, 4, 0, ""),
        ("", "b", "WAR", 1, 4, 1, ""),
        ("work", "a", "", 1, 3, 1, ""),
        ("work", "a", "HEIGHT", 1, 3, 1, ""),
        ("work", "a", "WAR", 1, 3, 0, ""),
        ("work", "b", "", 0, 0, None, "no text"),
    ]


def test_a_corpus_keeps_its_own_domain_column(study, record):
    table = study([record("", "We *fight*.", domain="news")], by=["domain"]).summary()
    assert table.rows()[0][:2] == ("news", 1) and table.height == 1


@pytest.mark.parametrize(("column", "unit"), [("speaker", "Speaker"), ("doc_id", None)])
def test_intervals_resample_units(study, record, column, unit):
    records = [record("", "We *fight*.", **{column: n % 4}) for n in range(20)]
    assert study(records).rates()["ci_low"][0] == (500 if unit else None)
    assert study(records, unit=unit).rates()["ci_low"][0] is None


@pytest.mark.parametrize(
    ("terms", "text", "is_about"),
    [
        ("war", "The WAR's end", True),
        ("war", "toward a warm award", False),
        ("econom*", "Economic news", True),
        ("econom*", "An uneconomic plan", False),
        ("interest rate*", "Low interest\nrates", True),
        ("interest rate", "Interest in the rate", False),
        ("c++, (x", "We like C++ too", True),
        ("caf\xe9", "A cafe\u0301", True),
        ("cafe", "A cafe\u0301", False),
        ("people's", "The people’s will", True),
        ("war", "See https://x/war now", False),
        ("经济", "中国经济增长", True),
    ],
)
def test_what_a_topic_matches(study, record, terms, text, is_about):
    assert study([record("", text)], about=[f"t={terms}"]).corpus.topics["t"].tolist() == [is_about]


@pytest.mark.parametrize("about", [["x="], ["=a"], ["x=*"], ["x=a*b"], ["x=a", "x=b"]])
def test_wrong_topics(study, about):
    with pytest.raises(AdmulError, match="--about"):
        study([], about=about)


def test_the_trend_takes_periods_with_enough_texts(study, record):
    records = [record("", "We *fight*.", Date=f"{1950 + n}-01-02") for n in range(40)]
    trend = study([*records, record("", "", Date="n/a")]).trend()
    assert trend.select("Date:decade", "n_docs").rows() == [(f"19{n}0s", 10) for n in range(5, 9)]
    assert study([record("", "")]).trend() is None
