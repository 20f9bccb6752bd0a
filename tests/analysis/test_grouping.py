import pytest

from spacy_admul.analysis.grouping import Grouping, natural_order
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping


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
        ("when:year", "20-Jan-61", "1961"),
        ("when:year", "January 20, '61", "1961"),
        ("when:month", "Jan-05", "2005-01"),
        ("when:year", "61", "1961"),
        ("when:year", 1961.0, "1961"),
        ("when:month", "201112", "2011-12"),
        ("when:day", 20111203, "2011-12-03"),
        ("when:day", 1539202764, "2018-10-10"),
        ("when:day", "2024-01-02 23:59:59.5+01:00", "2024-01-02"),
        ("when:decade", "1969-12-31", "1960s"),
        ("when:5years", "1964", "1960-1964"),
        ("when:5", "1965", "1965-1969"),
        ("when:1year", "1965", "1965"),
    ],
)
def test_dates(spec, cell, expected):
    assert groups(spec, cell) == [expected]


def test_spellings_of_one_value_share_the_commonest():
    cells = ["labour", "Labour", "Labour ", "Labour", "Fianna F\xe1il", "Fianna  Fa\u0301il"]
    with keeping() as account:
        assert groups("when", *cells) == ["Labour"] * 4 + ["Fianna F\xe1il"] * 2
    assert account.lines() == [
        "1 text grouped under another spelling in column 'when' ('labour' as 'Labour')."
    ]


def test_cells_that_are_no_date_join_the_empty_group_and_are_counted():
    with keeping() as account:
        assert groups("when:year", "n/a", "2024-01-01", "n/a", "", "0") == ["", "2024", "", "", ""]
    assert account.lines()[0].startswith("3 texts put in the empty group")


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
        ("when:year", ["200105", "210315"], r"'210315' \(id row1\)"),
        ("when:week", ["2020"], "binned by day"),
        ("where", ["x"], "no column 'where'.*id,  When"),
    ],
)
def test_refusals(spec, cells, message):
    with pytest.raises(AdmulError, match=message):
        groups(spec, *cells)


def test_numbers_sort_by_size():
    values = [("10",), ("b",), ("9",), ("A",)]
    assert sorted(values, key=natural_order) == [("A",), ("b",), ("9",), ("10",)]
