"""Marks as counts: a sparse matrix with a column for each item."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from spacy_admul.analysis.grouping import natural_order
from spacy_admul.analysis.intervals import summed


class Items:
    """What is counted: all marks, and then each value of some `kinds`, "domain" or "lemma"."""

    def __init__(self, marks: pl.DataFrame, kinds: Sequence[str]) -> None:
        # For each kind, the column of each category's code. Null takes the last code.
        self._columns: dict[str, np.ndarray] = {}
        rows = [("all", "")]
        for kind in kinds:
            spelt = marks[kind].unique().drop_nulls()
            names = lemma_key(spelt) if kind == "lemma" else spelt
            ordered = sorted(set(names) - {""})
            column = {name: len(rows) + n for n, name in enumerate(ordered)}
            codes = spelt.to_physical().to_numpy()
            self._columns[kind] = np.full(codes.max(initial=0) + 2, -1, np.int32)
            self._columns[kind][codes] = [column.get(name, -1) for name in names]
            rows += [(kind, name) for name in ordered]
        self.names = pl.DataFrame(rows, ["kind", "item"], orient="row")

    def columns(self, marks: pl.DataFrame) -> Iterator[np.ndarray]:
        """For each kind, the column of each mark, or -1 where it has none."""
        yield np.zeros(marks.height, np.int32)
        for kind, columns in self._columns.items():
            yield columns[marks[kind].to_physical().fill_null(len(columns) - 1).to_numpy()]

    def count(self, marks: pl.DataFrame, rows: np.ndarray, n_rows: int) -> sparse.csr_array:
        """`rows` has the row of each mark."""
        counts = sparse.csr_array((n_rows, self.names.height), dtype=np.float32)
        for columns in self.columns(marks):
            at = rows[columns >= 0].astype(np.int32), columns[columns >= 0]
            counts += sparse.csr_array((np.ones(len(at[0]), np.float32), at), counts.shape)
        return counts

    def spread(self, counts: sparse.csr_array, owners: np.ndarray) -> np.ndarray:
        """For each item, how many distinct `owners` its rows have, such as units."""
        if (np.diff(np.sort(owners)) == 0).any():
            counts = summed(owners, owners.max() + 1) @ counts
        return np.bincount(counts.indices, minlength=self.names.height)


def lemma_key(lemmas: pl.Series) -> pl.Series:
    """The form in which lemmas are counted."""
    return lemmas.cast(pl.String).str.to_lowercase().str.normalize("NFC")


def numbered(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows of integer columns, in sorted order. Returns each row's number,
    and the first row that has each number."""
    numbers = first = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        combined = numbers * (int(column.max(initial=0)) + 1) + column
        _, first, numbers = np.unique(combined, return_index=True, return_inverse=True)
    return numbers, first


def ranks(labels: pl.Series) -> np.ndarray:
    """Each label's place among the distinct ones, with 9 before 10."""
    ordered = sorted(labels.unique().sort(), key=lambda label: natural_order([label]))
    return labels.cast(pl.Enum(ordered)).to_physical().to_numpy().astype(np.int64)
