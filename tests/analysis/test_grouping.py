import pytest

from spacy_admul.analysis.grouping import Grouping, natural_order
from spacy_admul.errors import AdmulError


def groups(spec, *cells):
    grouping = Grouping([spec])
    keys = [grouping.key(f"row{n}", {" When": cell}) for n, cell in enumerate(cells)]
    return [grouping.values(key)[0] for key in keys]


def test_values_are_text_whatever_the_column_name_looks_like():
    assert groups("when", " a ", 1961, None, "007") == ["a", "1961", "", "007"]
    assert groups("ID", "x") == ["row0"]


@pytest.mark.parametrize(
    ("spec", "cell", "expected"),
    [
        ("when:year", 1961, "1961"),
        ("when:year", "01/02/2024", "2024"),
        ("when:year", "10/2/17 12:41", "2017"),
        ("when:year", "1/20/99", "1999"),
        ("when:year", "Wed Oct 10 20:19:24 +0000 2018", "2018"),
        ("When:Month", "2024-01-02T23:00:00-05:00", "2024-01"),
        ("when:month", "March 1961", "1961-03"),
        ("when:month", "03/03/2024", "2024-03"),
        ("when:month:dmy", "01/02/2024", "2024-02"),
        ("when:month:mdy", "01/02/2024", "2024-01"),
        ("when:day", "13.02.2024", "2024-02-13"),
        ("when:day", "", ""),
    ],
)
def test_dates(spec, cell, expected):
    assert groups(spec, cell) == [expected]


def test_a_later_row_settles_day_and_month():
    assert groups("when:month", "01/02/2024", "13/02/2024") == ["2024-02", "2024-02"]
    assert groups("when:month", "01/02/2024", "02/13/2024") == ["2024-01", "2024-02"]


@pytest.mark.parametrize(
    ("spec", "cells", "message"),
    [
        ("when:month", ["01/02/2024"], r"'01/02/2024' \(id row0\).*when:month:dmy"),
        ("when:month", ["01/02/2024", "13/02/2024", "02/13/2024"], "has both"),
        ("when:month:mdy", ["13/02/2024"], "in the order mdy"),
        ("when:month", ["1961"], "isn't a date with a month"),
        ("when:year", ["3 March"], "isn't a date with a year"),
        ("when:year", ["soon"], "isn't a date"),
        ("where", ["x"], "no column 'where'.*id,  When"),
    ],
)
def test_refusals(spec, cells, message):
    with pytest.raises(AdmulError, match=message):
        groups(spec, *cells)


def test_numbers_sort_by_size():
    values = [("10",), ("b",), ("9",), ("A",)]
    assert sorted(values, key=natural_order) == [("A",), ("b",), ("9",), ("10",)]
