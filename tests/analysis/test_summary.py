import csv

import pytest

from spacy_admul.analysis.summary import check_grouping, write_summary
from spacy_admul.errors import AdmulError

FIGURES = ["n_docs", "n_words", "n_metaphors", "per_1000", "ci_low", "ci_high"]


def record(id_, n_words, n_metaphors, **meta):
    return {"id": id_, "n_words": n_words, "n_metaphors": n_metaphors, "meta": meta}


def summary(tmp_path, records, by):
    path = tmp_path / "summary.csv"
    write_summary(iter(records), path, by)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_one_row_for_each_document(tmp_path):
    assert summary(tmp_path, [record("007", 200, 3), record("007", 0, 0)], []) == [
        ["id", *FIGURES],
        ["007", "1", "200", "3", "15.0", "", ""],
        ["007", "1", "0", "0", "", "", ""],
    ]


def test_groups_pool_their_words(tmp_path):
    records = [record("x", 10, 5, party="red", date="1/2/2020")] + [
        record(str(n), 100 * (n + 1), 10, party="blue", date=f"{n + 10}/3/2019") for n in range(5)
    ]
    header, blue, red = summary(tmp_path, records, ["party", "date:month"])
    assert header == ["party", "date:month", *FIGURES]
    assert red == ["red", "2020-02", "1", "10", "5", "500.0", "", ""]
    assert blue[:6] == ["blue", "2019-03", "5", "1500", "50", "33.33"]
    assert 20 <= float(blue[6]) < 33.33 < float(blue[7]) <= 100


def test_the_first_record_shows_a_wrong_column_but_not_an_open_date_order():
    first = record("a", 1, 0, date="1/2/2020")
    check_grouping(first, ["date:month"])
    with pytest.raises(AdmulError, match="no column 'party'"):
        check_grouping(first, ["party"])
