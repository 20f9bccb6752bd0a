"""Saved results and a user's question about them. Every table and the report draw on this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from spacy_admul.analysis import comparison, concordance, summary
from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.corrections import corrected
from spacy_admul.analysis.grouping import LANGUAGE_COLUMN, GroupColumn, asks_for_language, is_domain
from spacy_admul.analysis.loading import load_corpus
from spacy_admul.analysis.methods import Methods, describe_methods
from spacy_admul.analysis.question import DOMAIN_COLUMN, SELECTIONS, Options
from spacy_admul.analysis.topics import find_topics
from spacy_admul.analysis.uses import all_uses
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping, note
from spacy_admul.records.record import Record
from spacy_admul.tables.word_table import read_word_labels
from spacy_admul.word_classes import CONTENT_CLASSES

_SOURCE_DOCUMENT = "doc_id"
_TIME_COLUMNS = ("date", "year", "created_at", "timestamp", "time")
_MAX_PERIODS, _TEXTS_A_PERIOD = 40, 8


class Study:
    """`corpus` has the texts, their columns, their sentences, the topics, and the marks that count:
    those selected by `--words`, after corrections and the user's domains. Tables are Polars frames.

    `runs` are the contents of the results' `.run.json` files, for the methods note.
    """

    def __init__(
        self,
        records: Iterable[Record],
        options: Options | None = None,
        runs: Sequence[Mapping[str, object]] = (),
    ) -> None:
        self.options = options = options or Options()
        self._runs = runs
        table = None
        if options.domains:
            table = read_word_labels(options.domains, decoding=options.decoding)
        corpus = _checked(load_corpus(records), options.words)
        if asks_for_language(options, corpus.meta):
            langs = corpus.texts["lang"].cast(pl.String)
            corpus = replace(corpus, meta=corpus.meta | {LANGUAGE_COLUMN: langs})
        corpus, self.n_corrections = corrected(corpus, options, table)
        self.every_mark = corpus.marks
        """The marks before `--words` selects among them."""
        topics = find_topics(corpus, options.topics)
        self.corpus = replace(corpus, marks=_selected(corpus.marks, options.words), topics=topics)
        self._columns = {"id": corpus.texts["id"], **corpus.meta}
        self._labels: dict[str, pl.Series] = {}
        self.by = [spec for spec in options.by if not is_domain(spec, self._columns)]
        """The `--by` columns that group texts: all but the metaphors' domain."""
        self.groups = {spec: self.labels(spec) for spec in self.by}
        """For each of `by`, the group of each text. The empty group is ""."""
        self.unit_name, self.units = self._find_units()
        """What is resampled, and the number of each text's unit."""

    @property
    def selection(self) -> str:
        """What is counted, in words, for a caption."""
        return SELECTIONS[self.options.words]

    @cached_property
    def has_domains(self) -> bool:
        return bool((self.every_mark["domain"] != "").any())

    def labels(self, spec: str, option: str = "--by") -> pl.Series:
        """The group of each text under `spec`, which is written as for `--by`."""
        if spec not in self._labels:
            column, ids = GroupColumn(spec), self.corpus.texts["id"]
            cells = self._columns[column.require(self._columns, option)] if len(ids) else ids
            labels = column.labels(cells.fill_null("").to_list(), ids.to_list())
            self._labels[spec] = pl.Series(labels, dtype=pl.String)
        return self._labels[spec]

    def rates(self, by: Sequence[str] = (), *, by_domain: bool = False) -> pl.DataFrame:
        """The summary for any grouping; without one, for the whole corpus.

        Its columns are `about` if there are topics, each of `by`, `metaphor_domain` if `by_domain`,
        n_docs, n_words, n_metaphors, per_1000, ci_low, ci_high, and `note` if there are topics.
        A row whose `about` or `metaphor_domain` is "" is for the whole text, or for all marks.
        """
        groups = {spec: self.labels(spec) for spec in by}
        return summary.rates(self.corpus, self.units, groups, by_domain=by_domain)

    def summary(self) -> pl.DataFrame:
        """The table of `--summary`. Without `--by`, it has a row for each text."""
        if not self.options.by:
            return summary.rates(self.corpus, self.units, None)
        by_domain = len(self.by) < len(self.options.by)
        if by_domain and not self.has_domains:
            self.corpus.require("domain", f"--by {DOMAIN_COLUMN}")
        return self.rates(self.by, by_domain=by_domain)

    @cached_property
    def time(self) -> str | None:
        """The periods of the trend, such as "date:year": a `--by` of dates, or else the finest
        ones with enough texts, from a column named like `date` or `year`. None without either."""
        if binned := [spec for spec in self.by if GroupColumn(spec).period]:
            return binned[0]
        chosen = None
        for name in filter(None, (GroupColumn(n).find(self._columns) for n in _TIME_COLUMNS)):
            for period in ("day", "month", "year", "5years", "decade", "50years"):
                try:
                    with keeping():
                        labels = self.labels(f"{name}:{period}")
                except AdmulError:
                    continue
                dated = labels.filter(labels != "")
                n_periods = dated.n_unique()
                if len(dated) > len(labels) / 2 and n_periods > (2 if chosen else 1):
                    chosen = f"{name}:{period}"
                    if n_periods <= min(_MAX_PERIODS, len(dated) / _TEXTS_A_PERIOD):
                        break
            if chosen:
                break
        return chosen

    def trend(self, by: Sequence[str] = (), *, by_domain: bool = False) -> pl.DataFrame | None:
        """`rates` for each of `by` and then each period of `time`, in order. Undated texts are left
        out."""
        if self.time is None:
            return None
        table = self.rates([*(s for s in by if s != self.time), self.time], by_domain=by_domain)
        return table.filter(table.get_column(self.time) != "")

    @property
    def can_compare(self) -> bool:
        if self.by:
            return (self.groups[self.by[0]].unique() != "").sum() > 1
        return bool(self.corpus.topics)

    @cached_property
    def comparison(self) -> pl.DataFrame:
        """The table of `--compare`. Without `by`, a row's `group` is its topic."""
        if self.by:
            first, *strata = self.groups.values()
            return comparison.compare_groups(self.corpus, self.units, first, strata)
        if not self.corpus.topics:
            raise AdmulError("--compare needs groups from --by, or topics from --about.")
        return comparison.compare_topics(self.corpus, self.units)

    def concordance(self) -> Iterator[pl.DataFrame]:
        """The concordance, in parts with the same columns."""
        uses = self.corpus.marks
        if self.options.lemmas:
            uses = all_uses(self.corpus, self.every_mark, self.options.lemmas)
        return concordance.concordance(self.corpus, uses)

    @cached_property
    def methods(self) -> Methods:
        """What a methods section needs. Its `text` says it in sentences."""
        return describe_methods(self.options, self._runs, self.unit_name, self.n_corrections)

    def _find_units(self) -> tuple[str, np.ndarray]:
        spec = self.options.unit or GroupColumn(_SOURCE_DOCUMENT).find(self._columns)
        own = np.arange(self.corpus.texts.height)
        if spec is None or not len(own):
            return "text", own
        labels = self.labels(spec, "--unit")
        is_blank = (labels == "").to_numpy()
        if self.options.unit:
            note(
                "text", f"counted as a unit alone, as '{spec}' is blank", count=int(is_blank.sum())
            )
        return spec, np.where(is_blank, own, len(own) + labels.rank("dense").to_numpy())


def _checked(corpus: Corpus, words: str) -> Corpus:
    marks = corpus.marks
    if words == "vivid":
        corpus.require("vivid", "--words vivid")
    if words == "content":
        classes = pl.when(pl.col("pos") != "").then("pos")
        replace(corpus, marks=marks.with_columns(classes)).require("pos", "--words content")
    if corpus.has("domain"):
        return corpus
    # Counting the domains of only some results would make up differences between them.
    n_dropped = marks["domain"].count()
    note("metaphor", "counted without its domain, since other results have none", count=n_dropped)
    return replace(corpus, marks=marks.with_columns(domain=pl.lit(None, pl.Categorical)))


def _selected(marks: pl.DataFrame, words: str) -> pl.DataFrame:
    if words == "content":
        return marks.filter(pl.col("pos").is_in(list(CONTENT_CLASSES)).fill_null(True))
    return marks.filter("vivid") if words == "vivid" else marks
