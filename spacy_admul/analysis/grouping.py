"""What `--by` means: a column's values, or the year, month or day of its dates."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from dateutil import parser

from spacy_admul.errors import AdmulError
from spacy_admul.files.values import as_text

_PERIOD_LENGTHS = {"year": 4, "month": 7, "day": 10}
_ORDERS = ("mdy", "dmy")
_BY_DATE = re.compile(r"(.+?):(year|month|day)(?::(mdy|dmy))?", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})(?!\d)")
# A part that a date leaves out shows as a difference between the two results.
_DEFAULT_DATES = (datetime(2000, 1, 1), datetime(2004, 3, 3))

# One value read month first and day first; None where that reading is impossible.
Readings = tuple[str | None, str | None]
Key = tuple[Readings, ...]


class Grouping:
    """Sorts documents into groups, in one pass.

    Whether 01/02/2024 is in January can depend on a later row. So take every document's `key`
    first, and then ask for each key's `values`.
    """

    def __init__(self, by: Sequence[str]) -> None:
        self._columns = [_grouping_column(spec) for spec in by]

    def key(self, doc_id: str, meta: Mapping[str, Any]) -> Key:
        return tuple(column.read({"id": doc_id, **meta}, doc_id) for column in self._columns)

    def check_columns(self) -> None:
        """Refuse a column that no document so far has had."""
        for column in self._columns:
            column.check_found()

    def values(self, key: Key) -> tuple[str, ...]:
        self.check_columns()
        return tuple(c.settle(readings) for c, readings in zip(self._columns, key, strict=True))


def natural_order(values: Sequence[str]) -> list[list[tuple[int, str]]]:
    """A sort key that puts 9 before 10."""
    return [
        [
            (int(number or 0), rest)
            for number, rest in re.findall(r"(\d{0,18})(\D*)", value.casefold())
        ]
        for value in values
    ]


class _Column:
    def __init__(self, name: str) -> None:
        self.name = name.strip()
        self._found = False
        self._others: dict[str, None] = {}

    def read(self, row: Mapping[str, Any], doc_id: str) -> Readings:
        value = self._cell(row)
        return value, value

    def settle(self, readings: Readings) -> str:
        return readings[0] or ""

    def check_found(self) -> None:
        if not self._found:
            raise AdmulError(
                f"There is no column '{self.name}' to group by. "
                f"The columns are: {', '.join(self._others)}."
            )

    def _cell(self, row: Mapping[str, Any]) -> str:
        wanted = self.name.casefold()
        alike = (name for name in row if name.strip().casefold() == wanted)
        name = self.name if self.name in row else next(alike, None)
        if name is None:
            self._others.update(dict.fromkeys(row))
            return ""
        self._found = True
        return as_text(row[name]).strip()


class _DateColumn(_Column):
    def __init__(self, name: str, period: str, order: str | None) -> None:
        super().__init__(name)
        self._period = period
        self._given_order = order
        # For each order that a value has ruled out, that value.
        self._ruled_out: dict[str, str] = {}
        self._ambiguous = ""

    def read(self, row: Mapping[str, Any], doc_id: str) -> Readings:
        value = self._cell(row)
        if not value:
            return "", ""
        if numeric := _NUMERIC_DATE.match(value):
            month_first, day_first = (
                _numeric_period(numeric, self._period, self._given_order or order)
                for order in _ORDERS
            )
        else:
            month_first = day_first = _written_period(value, self._period)
        place = f"'{value}' (id {doc_id})"
        if month_first is None and day_first is None:
            raise AdmulError(
                f"Column '{self.name}' has {place}, which isn't a date with a {self._period}"
                f"{f' in the order {self._given_order}' if self._given_order else ''}. "
                "Write dates like 2024-01-31."
            )
        if month_first is None or day_first is None:
            self._ruled_out.setdefault("mdy" if month_first is None else "dmy", place)
        elif month_first != day_first:
            self._ambiguous = self._ambiguous or place
        return month_first, day_first

    def settle(self, readings: Readings) -> str:
        month_first, day_first = readings
        if month_first is None or day_first is None or month_first == day_first:
            return month_first or day_first or ""
        if len(self._ruled_out) == 1:
            return day_first if "mdy" in self._ruled_out else month_first
        unclear = f"In column '{self.name}', {self._ambiguous} could be day first or month first"
        if self._ruled_out:
            raise AdmulError(
                f"{unclear}, and the column has both: {' and '.join(self._ruled_out.values())}. "
                "Write dates like 2024-01-31."
            )
        option = f"--by {self.name}:{self._period}"
        raise AdmulError(f"{unclear}. Say which, with {option}:dmy or {option}:mdy.")


def _grouping_column(spec: str) -> _Column:
    if match := _BY_DATE.fullmatch(spec.strip()):
        return _DateColumn(match[1], match[2].lower(), match[3] and match[3].lower())
    return _Column(spec)


def _numeric_period(numeric: re.Match[str], period: str, order: str) -> str | None:
    """dateutil would swap an impossible day and month without a word, so it doesn't get these."""
    parts = dict(zip(order, map(int, numeric.groups()), strict=True))
    if len(numeric[3]) == 2:
        this_year = date.today().year
        parts["y"] = this_year - (this_year - parts["y"]) % 100
    try:
        return date(parts["y"], parts["m"], parts["d"]).isoformat()[: _PERIOD_LENGTHS[period]]
    except ValueError:
        return None


def _written_period(value: str, period: str) -> str | None:
    try:
        dates = [parser.parse(value, default=default, ignoretz=True) for default in _DEFAULT_DATES]
    except (ValueError, OverflowError):
        return None
    first, second = (found.isoformat()[: _PERIOD_LENGTHS[period]] for found in dates)
    return first if first == second else None
