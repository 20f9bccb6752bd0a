"""Which text a correction means, though a spreadsheet program may have rewritten its id.

Excel saves 007 as 7, a tweet's id as 1.23457E+18, and 3-1 as 1-Mar. Ids that could end up alike
share a key, and the row's word and context choose among them.
"""

import calendar
import re
from collections.abc import Iterable
from decimal import Decimal
from operator import eq

import numpy as np
import polars as pl

from spacy_admul.analysis.concordance import CONTEXT_CHARACTERS
from spacy_admul.analysis.correction_rows import Correction
from spacy_admul.analysis.grouping import folded
from spacy_admul.errors import AdmulError

_NUMBER = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]+)?(?:[eE][+-]?[0-9]{1,2})?")
_MONTHS = "|".join(f"{name[:3]}[a-z]*" for name in calendar.month_name[1:])
_DATE = re.compile(rf"(?=.*\d)(?:[\d\s/.:-]|{_MONTHS}|[ap]m)++", re.IGNORECASE)
# A CSV file in a legacy encoding keeps no more than these for certain.
_FRAGILE = re.compile(r"[^a-z0-9]+")
# Where one can't hold another script, it has question marks in its place.
_OTHER_LETTER = re.compile(r"[^\W\d_\x00-\u036f\u1e00-\u1eff]")
_OTHER_OR_PLAIN = re.compile(f"[a-z0-9]|{_OTHER_LETTER.pattern}")
_LOST = re.compile("[?\ufffd]")
_COMPARED = 60


class TextFinder:
    def __init__(self, texts: pl.DataFrame) -> None:
        self._ids: list[str] = texts["id"].str.strip_chars().to_list()
        self._texts = texts["text"]
        self.keys = id_keys(self._ids)
        self._exact = {id_: doc for doc, id_ in enumerate(self._ids)}
        if len(self._exact) < len(self._ids):
            ids = texts["id"].str.strip_chars()
            shared = ids.filter(ids.is_duplicated())[0]
            raise AdmulError(
                f"--corrections finds texts by id, but several have the id {shared!r}. Tag them "
                "with an --id-column whose values differ."
            )

    def find(self, row: Correction, place: str) -> int:
        exact = self._exact.get(row.id)
        if exact is not None and _fits(self._texts[exact], row):
            return exact
        alike = np.flatnonzero(self.keys == id_keys([row.id])).tolist()
        alike = [doc for doc in alike if _rounds_to(self._ids[doc], row.id)]
        texts = self._texts.gather(pl.Series(alike, dtype=pl.UInt32))
        fitting = [doc for doc, text in zip(alike, texts, strict=True) if _fits(text, row)]
        if len(fitting) == 1:
            return fitting[0]
        if exact is not None:
            return exact
        if len(fitting) > 1:
            raise AdmulError(
                f"{place}: the id {row.id!r} could be {self._ids[fitting[0]]!r} or "
                f"{self._ids[fitting[1]]!r}. Excel rewrites ids in CSV files, so put this one "
                "back, or edit an .xlsx concordance."
            )
        raise AdmulError(f"{place}: no text has the id {row.id!r} and a word there.")


def id_keys(ids: Iterable[str]) -> np.ndarray:
    return np.fromiter((hash(_key(id_)) for id_ in ids), np.int64)


def _key(id_: str) -> str:
    if _NUMBER.fullmatch(id_):
        number = float(id_.replace(",", "."))
        return repr(number) if abs(number) < 1e11 else f"{number:.2e}"
    return "date" if _DATE.fullmatch(id_) else folded(id_)


def is_same_word(found: str, typed: str) -> bool:
    """A typed word with a digit may have been rewritten as a number or a date."""
    return not typed or any(map(str.isdigit, typed)) or eq(*_comparable(found, typed))


def _rounds_to(id_: str, shown: str) -> bool:
    if not _NUMBER.fullmatch(shown):
        return True
    exact, rounded = (Decimal(text.strip().replace(",", ".")) for text in (id_, shown))
    return abs(exact - rounded) < Decimal(10) ** int(rounded.normalize().as_tuple().exponent)


def _fits(text: str, row: Correction) -> bool:
    if row.end > len(text) or not is_same_word(text[row.start : row.end], row.word):
        return False
    first, last = max(0, row.start - CONTEXT_CHARACTERS), row.end + CONTEXT_CHARACTERS
    before, left = _comparable(text[first : row.start], row.left_context)
    after, right = _comparable(text[row.end : last], row.right_context)
    return before.endswith(left[-_COMPARED:]) and after.startswith(right[:_COMPARED])


def _comparable(found: str, typed: str) -> list[str]:
    """The letters and digits of each, less any that the table's file may have lost."""
    both = found, typed
    if not typed.isascii() and all(map(_OTHER_LETTER.search, both)) and not _LOST.search(typed):
        return ["".join(_OTHER_OR_PLAIN.findall(folded(text))) for text in both]
    return [_FRAGILE.sub("", text.lower()) for text in both]
