"""Tagged texts, as tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from spacy_admul.errors import AdmulError

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Corpus:
    """In `marks` and `sentences`, `doc` is a row of `texts`. Both are in the order of the text."""

    texts: pl.DataFrame
    """id, text, lang, n_words."""
    meta: dict[str, pl.Series]
    """The texts' own columns, as text. A missing value is empty or null."""
    number_types: dict[str, pl.DataType]
    """The columns of `meta` that held only numbers."""
    marks: pl.DataFrame
    """doc, start, end, word, lemma, pos, score, novelty, sentence_start, sentence_end, vividness,
    vivid, domain, and `further`. Strings are categorical."""
    further: list[str]
    """Outputs beyond the usual ones, such as paraphrases."""
    sentences: pl.DataFrame | None
    """doc, start, end, n_words. None if some results come from release 0.1.1."""
    topics: dict[str, np.ndarray] = field(default_factory=dict)
    """For each topic, whether each row of `sentences` is about it."""

    @cached_property
    def is_untagged(self) -> np.ndarray:
        """For each text, whether `predict` left it so, for its language or for lack of a tokeniser:
        then it has letters but no words, and no tagged text shares its language."""
        texts = self.texts
        has_words = texts["n_words"] > 0
        tagged_languages = texts["lang"].filter(has_words).unique().implode()
        untagged = (~has_words & ~texts["lang"].is_in(tagged_languages)).arg_true()
        found = np.zeros(texts.height, bool)
        found[untagged] = texts["text"].gather(untagged).str.contains(r"\p{L}").to_numpy()
        return found

    def has(self, output: str) -> bool:
        """Whether every mark has this output. Those that a user added have no score."""
        return not (self.marks[output].is_null() & self.marks["score"].is_not_null()).any()

    def require(self, output: str, option: str) -> None:
        if not self.has(output):
            raise _lacking(output, option)

    def require_sentences(self, option: str) -> pl.DataFrame:
        if self.sentences is None:
            raise _lacking("sentences", option)
        return self.sentences

    def sentence_rows(self, places: pl.DataFrame) -> np.ndarray:
        """For each `doc` and `start`, the row of `sentences` that holds it."""
        assert self.sentences is not None
        return np.searchsorted(positions(self.sentences), positions(places), side="right") - 1

    def marks_about(self, topic: str) -> pl.DataFrame:
        """All of them where `topic` is empty."""
        if not topic:
            return self.marks
        return self.marks.filter(self.topics[topic][self.sentence_rows(self.marks)])

    def words_about(self, topic: str) -> np.ndarray:
        """For each text, the words of its sentences about `topic`, or all where that is empty."""
        if not topic:
            return self.texts["n_words"].to_numpy()
        chosen = self.require_sentences("--about").filter(self.topics[topic])
        return np.bincount(chosen["doc"], chosen["n_words"], self.texts.height).astype(np.int64)

    def with_texts(self, places: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, list[str]]]:
        """Slices of `places`, each with the text of every row. Python cuts a string in constant
        time, where Polars would count its way through a whole speech for each mark."""
        for part in places.iter_slices(_ROWS_AT_ONCE):
            docs, rows = np.unique(part["doc"].to_numpy(), return_inverse=True)
            texts = self.texts["text"].gather(docs).to_list()
            yield part, [texts[row] for row in rows.tolist()]


def positions(places: pl.DataFrame, edge: str = "start") -> np.ndarray:
    """`doc` and an offset as one number, which sorts as they do."""
    return (places["doc"].to_numpy().astype(np.int64) << 32) + places[edge].to_numpy()


def _lacking(what: str, option: str) -> AdmulError:
    return AdmulError(
        f"{option} needs results with '{what}', which these lack. Tag the texts again, with "
        "`spacy-admul predict` and weights that have it."
    )
