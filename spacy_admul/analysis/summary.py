"""The table of rates that `--summary` writes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from spacy_admul.analysis.grouping import Grouping
from spacy_admul.analysis.rates import GroupRates, Rate
from spacy_admul.tables.writing import write_table


def check_grouping(record: dict, by: Sequence[str]) -> None:
    """Refuse a missing column or an unreadable date on the first record, before a long run."""
    grouping = Grouping(by)
    grouping.key(record["id"], record["meta"])
    grouping.check_columns()


def write_summary(records: Iterable[dict], path: Path, by: Sequence[str]) -> None:
    """Write one row for each group, or for each document if `by` is empty."""
    header = [*(by or ["id"]), *(field.name for field in fields(Rate))]
    write_table(path, header, _group_rows(records, by) if by else _document_rows(records))


def _group_rows(records: Iterable[dict], by: Sequence[str]) -> list[list[Any]]:
    rates = GroupRates(by)
    for record in records:
        rates.add(record)
    return [[*group.values, *astuple(group.rate)] for group in rates.groups()]


def _document_rows(records: Iterable[dict]) -> Iterator[list[Any]]:
    for record in records:
        rate = Rate.of(Counter([(record["n_words"], record["n_metaphors"])]))
        yield [record["id"], *astuple(rate)]
