"""A study's marks, as records again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from spacy_admul.analysis.study import Study
from spacy_admul.records.record import Record

_KEYS = ("start", "end", "text", "lemma", "pos", "score", "novelty", "sentence")


@dataclass(frozen=True)
class Amended:
    """The study's records, with corrections and the user's domains, and every mark whatever
    `--words` selects. Like them, these can be gone through more than once."""

    records: Iterable[Record]
    study: Study

    def __iter__(self) -> Iterator[Record]:
        if not self.study.options.tables:
            yield from self.records
            return
        marks, corpus = self.study.every_mark, self.study.corpus
        counts = np.bincount(marks["doc"], minlength=corpus.texts.height).tolist()
        marks = marks.with_columns(
            text="word", sentence=pl.concat_list("sentence_start", "sentence_end")
        )
        rows = marks.select(*_KEYS, "vividness", "vivid", "domain", *corpus.further)
        metaphors = rows.iter_rows(named=True)
        for record, count in zip(self.records, counts, strict=True):
            yield record | {"n_metaphors": count, "metaphors": list(islice(metaphors, count))}
