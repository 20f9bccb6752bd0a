"""Metaphors per 1,000 words, by group, topic and domain."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.counting import Items, numbered, ranks
from spacy_admul.analysis.intervals import proportions, summed
from spacy_admul.analysis.question import DOMAIN_COLUMN
from spacy_admul.tables.table import distinct

NO_TEXT = "no text"
_FIGURES = ("n_docs", "n_words", "n_metaphors", "per_1000", "ci_low", "ci_high")


def rates(
    corpus: Corpus,
    units: np.ndarray,
    groups: Mapping[str, pl.Series] | None,
    *,
    by_domain: bool = False,
) -> pl.DataFrame:
    """A row for each topic and group, or for each text where `groups` is None. With `by_domain`,
    each is followed by a row for each domain. A blank `about` or domain stands for all."""
    n_texts = corpus.texts.height
    if groups is None:
        groups, group, first = {"id": corpus.texts["id"]}, np.arange(n_texts), np.arange(n_texts)
    else:
        group, first = numbered(np.zeros(n_texts, int), *map(ranks, groups.values()))
    items = Items(corpus.marks, ["domain"] if by_domain else [])
    n_items = items.names.height
    own = [*["about"] * bool(corpus.topics), *[DOMAIN_COLUMN] * by_domain, *_FIGURES, "note"]
    titles = distinct([*own, *groups])[len(own) :]
    row = np.repeat(np.arange(len(first)), n_items)
    labels = [column.gather(first[row]) for column in groups.values()]
    cell, first_of_cell = numbered(group, units)
    tables = []
    for topic in ["", *corpus.topics]:
        marks, words = corpus.marks_about(topic), corpus.words_about(topic)
        hits = items.count(marks, cell[marks["doc"].to_numpy()], len(first_of_cell))
        sample = group[first_of_cell]
        interval = proportions(hits, np.bincount(cell, words, len(sample)), sample)
        figures = [
            np.bincount(group[words > 0 if topic else ~corpus.is_untagged], minlength=len(first))[
                row
            ],
            np.bincount(group, words, len(first)).astype(np.int64)[row],
            (summed(sample, len(first)) @ hits).toarray().astype(np.int64).ravel(),
            *(per_1000(values.ravel()[: len(row)]) for values in interval),
        ]
        columns = {
            **({"about": pl.repeat(topic, len(row), eager=True)} if corpus.topics else {}),
            **dict(zip(titles, labels, strict=True)),
            **({DOMAIN_COLUMN: items.names["item"].gather(np.arange(len(row)) % n_items)}),
            **dict(zip(_FIGURES, figures, strict=True)),
        }
        tables.append(pl.DataFrame({k: v for k, v in columns.items() if k in own or k in titles}))
    table = pl.concat(tables)
    if corpus.topics:
        is_empty = pl.col("n_words") == 0
        table = table.with_columns(
            n_metaphors=pl.when(~is_empty).then("n_metaphors"),
            note=pl.when(is_empty).then(pl.lit(NO_TEXT)).otherwise(pl.lit("")),
        )
    return table


def per_1000(shares: np.ndarray) -> pl.Series:
    """Two decimals, or more where a small rate needs them for two significant figures."""
    rate = pl.Series(1000 * shares).fill_nan(None)
    return rate.round(2).zip_with((rate >= 0.1).fill_null(True), rate.round_sig_figs(2))
