"""Reading a cell as a date, and naming the period that it falls in."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

from dateutil import parser

# The year, month and day, as far as the cell gives them. Empty if it is no date.
Parts = tuple[int, ...]
ORDERS = ("mdy", "dmy")
PERIOD = r"day|month|year|decade|[1-9]\d{0,3}(?:[ -]?(?:years?|y))?"
_N_PARTS = {"day": 3, "month": 2}
_TIME = re.compile(r"(?<![\d:+-])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?")
_ISO = re.compile(r"(\d{4})(?:\.0|-(\d\d)(?:-(\d\d)(?:[T ]12:00.*)?)?)?")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)?(?:\.0)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_NUMERIC = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d{2})(?!\d)")
# Excel shows 1961-01 as Jan-61.
_SHORT_YEAR = re.compile(r"([A-Za-z]+[-'])?(\d\d)")
# A part that a date leaves out shows as a difference between the two results.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


class _PastYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified or year > 99 else _past_year(year)


_PARSER = parser.parser(_PastYears())


def read_periods(cell: str, period: str) -> tuple[str | None, str | None]:
    """The period of a date read month first, and day first. None where there is no such date."""
    if unix := _UNIX_TIME.fullmatch(cell):
        cell = datetime.fromtimestamp(int(unix[1]), UTC).date().isoformat()
    # Without their times of day, half a million posts have few distinct dates.
    return _periods(_TIME.sub("12:00", cell), period)


def is_short_compact(cell: str) -> bool:
    """Whether six digits can only be a day, such as 210315, and not a year and month."""
    if not re.fullmatch(r"\d{6}", cell) or _parts(cell)[0]:
        return False
    first, month, last = int(cell[:2]), int(cell[2:4]), int(cell[4:])
    return bool(_valid(2000, month, last) or _valid(2000, month, first))


@lru_cache(maxsize=100_000)
def _periods(cell: str, period: str) -> tuple[str | None, str | None]:
    month_first, day_first = _parts(cell)
    return _name(month_first, period), _name(day_first, period)


def _parts(cell: str) -> tuple[Parts, Parts]:
    if numeric := _NUMERIC.match(cell):
        # dateutil would swap an impossible day and month without a word.
        first, second, year = map(int, numeric.groups())
        year = _past_year(year) if len(numeric[3]) == 2 else year
        return _valid(year, first, second), _valid(year, second, first)
    if year_first := _ISO.fullmatch(cell) or _COMPACT.fullmatch(cell):
        parts = _valid(*(int(part) for part in year_first.groups() if part))
    elif short := _SHORT_YEAR.fullmatch(cell):
        parts = _written(f"{short[1] or ''}{_past_year(int(short[2]))}")
    else:
        parts = () if re.fullmatch(r"-?\d{1,6}(\.0)?", cell) else _written(cell)
    return parts, parts


def _written(cell: str) -> Parts:
    try:
        one, other = (_PARSER.parse(cell, default=day, ignoretz=True) for day in _DEFAULTS)
    except ValueError, ArithmeticError:
        return ()
    parts = one.timetuple()[:3]
    return next(parts[:n] for n in (3, 2, 1, 0) if parts[:n] == other.timetuple()[:n])


def _valid(*parts: int) -> Parts:
    with suppress(ValueError):
        date(*(*parts, 1, 1)[:3])
        return parts
    return ()


def _past_year(two_digits: int) -> int:
    this_year = date.today().year
    return this_year - (this_year - two_digits) % 100


def _name(parts: Parts, period: str) -> str | None:
    n_parts = _N_PARTS.get(period, 1)
    if len(parts) < n_parts:
        return None
    year = parts[0]
    if period == "decade":
        return f"{year - year % 10}s"
    if (digits := re.match(r"\d+", period)) and (span := int(digits[0])) > 1:
        return f"{year - year % span}-{year - year % span + span - 1}"
    return "-".join([f"{year:04}", *(f"{part:02}" for part in parts[1:n_parts])])
