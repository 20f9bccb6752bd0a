"""What `--by` means: a column's values, or the periods of its dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from spacy_admul.analysis.dates import ORDERS, PERIOD, is_short_compact, read_periods
from spacy_admul.analysis.question import DOMAIN_COLUMN, Options
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.plain_values import as_text

LANGUAGE_COLUMN = "lang"
_BY_DATE = re.compile(rf"(.+?):({PERIOD})(?::(mdy|dmy))?", re.IGNORECASE)
_DATE_ADVICE = "Write dates like 2024-01-31."

Key = tuple[str, ...]


class GroupColumn:
    """One `--by`. A cell's group depends on the other cells, as when 13/02/2024 shows that
    01/02/2024 is in February, so the column is read whole."""

    def __init__(self, spec: str) -> None:
        self.spec = spec
        match = _BY_DATE.fullmatch(spec.strip())
        self.name = match[1].strip() if match else spec.strip()
        self.period = match[2].lower() if match else None
        self._order = match[3].lower() if match and match[3] else None

    def find(self, names: Collection[str]) -> str | None:
        alike = (name for name in names if folded(name) == folded(self.name))
        return self.name if self.name in names else next(alike, None)

    def require(self, names: Collection[str], option: str = "--by") -> str:
        if (name := self.find(names)) is None:
            hint = " Dates are binned by day, month, year, decade or a number, as in date:5years."
            raise AdmulError(
                f"There is no column '{self.name}' for {option}. "
                f"The columns are: {', '.join(names)}.{hint if ':' in self.name else ''}"
            )
        return name

    def labels(
        self, cells: Sequence[str], ids: Sequence[str], *, is_whole: bool = True
    ) -> list[str]:
        """The group of each cell; "" is the empty group. Unless the column `is_whole`, what later
        cells could settle is no error."""
        counts = Counter(cells)
        if self.period:
            labels = self._periods(counts, dict(zip(cells[::-1], ids[::-1], strict=True)), is_whole)
        else:
            # Ids such as YouTube's differ in case alone.
            labels = {c: c for c in counts} if folded(self.name) == "id" else self._values(counts)
        return [labels[cell] for cell in cells]

    def _values(self, counts: Counter[str]) -> dict[str, str]:
        """Values that differ only in case, spacing or Unicode form take the commonest spelling."""
        spellings: dict[str, str] = {}
        labels = {}
        for cell, count in counts.most_common():
            own = unicodedata.normalize("NFC", " ".join(cell.split()))
            label = labels[cell] = spellings.setdefault(own.casefold(), own)
            if label != own:
                reason = f"grouped under another spelling in column '{self.name}'"
                note("text", reason, f"'{own}' as '{label}'", count)
        return labels

    def _periods(
        self, counts: Counter[str], ids: Mapping[str, str], is_whole: bool
    ) -> dict[str, str]:
        assert self.period
        readings = {cell: read_periods(cell.strip(), self.period) for cell in counts}
        order = ORDERS.index(self._settled_order(readings, ids, is_whole))
        labels = {cell: pair[order] or pair[1 - order] or "" for cell, pair in readings.items()}
        unread = [cell for cell, label in labels.items() if not label and cell.strip()]
        lacking = f"a date with a {self.period if self.period in ('day', 'month') else 'year'}"
        # Among dates like 210315, the date 200105 would pass for May 2001.
        may_have_dates = any(labels.values()) or (len(unread) == 1 and not is_whole)
        wrong = list(filter(is_short_compact, unread)) if may_have_dates else unread
        if wrong:
            raise AdmulError(
                f"Column '{self.name}' has {_place(wrong[0], ids)}, which isn't {lacking}. "
                + _DATE_ADVICE
            )
        for cell in unread:
            reason = f"put in the empty group, as column '{self.name}' isn't {lacking}"
            note("text", reason, f"'{cell}', id {ids[cell]}", counts[cell])
        return labels

    def _settled_order(
        self,
        readings: Mapping[str, tuple[str | None, str | None]],
        ids: Mapping[str, str],
        is_whole: bool,
    ) -> str:
        ruled_out: dict[str, str] = {}
        unclear = ""
        for cell, (month_first, day_first) in readings.items():
            if month_first and day_first and month_first != day_first:
                unclear = unclear or _place(cell, ids)
            elif month_first != day_first:
                ruled_out.setdefault("dmy" if month_first else "mdy", _place(cell, ids))
        if self._order in ruled_out:
            raise AdmulError(
                f"Column '{self.name}' has {ruled_out[self._order]}, which isn't a date in the "
                f"order {self._order}. {_DATE_ADVICE}"
            )
        if self._order or not unclear or len(ruled_out) == 1 or not (is_whole or ruled_out):
            return self._order or ("dmy" if "mdy" in ruled_out else "mdy")
        problem = f"In column '{self.name}', {unclear} could be day first or month first"
        if ruled_out:
            both = " and ".join(ruled_out.values())
            raise AdmulError(f"{problem}, and the column has both: {both}. {_DATE_ADVICE}")
        option = f"--by {self.name}:{self.period}"
        raise AdmulError(f"{problem}. Say which, with {option}:dmy or {option}:mdy.")


class Grouping:
    """Sorts documents into groups. Take every document's `key` first, and then ask for each
    key's `values`."""

    def __init__(self, by: Sequence[str]) -> None:
        self._columns = [GroupColumn(spec) for spec in by]
        self._names = {"id": None}
        self._ids: list[str] = []
        self._keys: list[Key] = []
        self._values: dict[Key, Key] = {}

    def key(self, doc_id: str, meta: Mapping[str, object]) -> Key:
        row = {"id": doc_id, **meta}
        self._names.update(dict.fromkeys(meta))
        key = tuple(as_text(row.get(column.find(row) or "")) for column in self._columns)
        self._ids.append(doc_id)
        self._keys.append(key)
        return key

    def values(self, key: Key) -> Key:
        if key and key not in self._values:
            labels = []
            for column, cells in zip(self._columns, zip(*self._keys, strict=True), strict=True):
                column.require(self._names)
                labels.append(column.labels(cells, self._ids))
            self._values = dict(zip(self._keys, zip(*labels, strict=True), strict=True))
        return key and self._values[key]


def is_domain(spec: str, columns: Iterable[str]) -> bool:
    """Whether a `--by` means the metaphors' domain, and not a column of the texts."""
    name = folded(spec)
    return name in (DOMAIN_COLUMN, "domain") and name not in map(folded, columns)


def asks_for_language(options: Options, columns: Iterable[str]) -> bool:
    """Whether `--by` or `--unit` means the records' language. The texts' own column goes first."""
    asked = map(folded, [*options.by, options.unit or ""])
    return LANGUAGE_COLUMN in asked and LANGUAGE_COLUMN not in map(folded, columns)


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().casefold())


def natural_order(values: Iterable[str]) -> list[list[tuple[int, str]]]:
    """A sort key that puts 9 before 10."""
    return [
        [
            (int(number or 0), rest)
            for number, rest in re.findall(r"(\d{0,18})(\D*)", value.casefold())
        ]
        for value in values
    ]


def _place(cell: str, ids: Mapping[str, str]) -> str:
    return f"'{cell}' (id {ids[cell]})"
