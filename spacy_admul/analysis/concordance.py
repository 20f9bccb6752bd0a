"""The concordance: a table with one row for each metaphor, in its context."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.question import DOMAIN_COLUMN
from spacy_admul.tables.header import column_key
from spacy_admul.tables.table import distinct

CONTEXT_CHARACTERS = 200
_DETAILS = ("lemma", "pos", "score", "novelty", "start", "end")
_CODING = ("marked", "keep")
# Excel keeps 15 digits, and would round a tweet's id.
_LARGEST_NUMBER = 1e15


def concordance(corpus: Corpus, uses: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The lines for `uses`, which has the columns of the corpus's marks, in one part or more.

    With topics, only uses in their sentences are listed. With a column `marked`, the lines get an
    empty `keep` to fill in.
    """
    if corpus.topics:
        uses = _within_topics(corpus, uses)
    coding = _CODING if "marked" in uses.columns else ()
    first = ["id", "left_context", "word", "right_context", *coding, *_DETAILS]
    last = [*["about"] * bool(corpus.topics), "vividness", "vivid", DOMAIN_COLUMN, *corpus.further]
    # A text's own `keep` would pass for a correction.
    own = list(dict.fromkeys([*first, *last, "keep"]))
    titles = (f"meta_{name}" if column_key(name) in own else name for name in corpus.meta)
    meta_titles = distinct([*own, *titles])[len(own) :]
    meta = [_typed(corpus, name) for name in corpus.meta]
    for part, texts in corpus.with_texts(uses) if uses.height else [(uses, [])]:
        left, right = contexts(part, texts)
        columns = part.rename({"domain": DOMAIN_COLUMN}).to_dict() | {
            "id": corpus.texts["id"].gather(part["doc"]),
            "left_context": left,
            "right_context": right,
            "keep": pl.repeat(None, part.height, dtype=pl.Int8, eager=True),
        }
        yield pl.DataFrame(
            [
                *(columns[name].alias(name) for name in first),
                *(c.gather(part["doc"]).alias(t) for t, c in zip(meta_titles, meta, strict=True)),
                *(columns[name] for name in last),
            ]
        )


def contexts(uses: pl.DataFrame, texts: list[str]) -> tuple[pl.Series, pl.Series]:
    """The sentence on each side. Where it goes on beyond the window, an ellipsis says so."""
    start, end, first, last = (
        uses[name].to_numpy() for name in ("start", "end", "sentence_start", "sentence_end")
    )
    sides = []
    # The cut word is dropped. Its length is bounded for the sake of scripts without spaces.
    for low, high, length, cut_word in (
        (np.maximum(first, start - CONTEXT_CHARACTERS), start, start - first, r"^\S{1,30}"),
        (end, np.minimum(last, end + CONTEXT_CHARACTERS), last - end, r"\S{1,30}$"),
    ):
        cuts = zip(texts, low.tolist(), high.tolist(), strict=True)
        side = pl.Series([text[a:b] for text, a, b in cuts], dtype=pl.String).str.strip_chars()
        side = side.str.replace_all(r"\s{2,}|[^\S ]", " ")
        rows = np.flatnonzero(length > CONTEXT_CHARACTERS)
        sides.append(side.scatter(rows, side.gather(rows).str.replace(cut_word, "…")))
    return sides[0], sides[1]


def _within_topics(corpus: Corpus, uses: pl.DataFrame) -> pl.DataFrame:
    sentence = corpus.sentence_rows(uses)
    flags = {name: chosen[sentence] for name, chosen in corpus.topics.items()}
    is_listed = np.any(list(flags.values()), axis=0)
    names = [pl.when(pl.Series(flag[is_listed])).then(pl.lit(name)) for name, flag in flags.items()]
    about = pl.concat_str(names, separator="; ", ignore_nulls=True)
    return uses.filter(is_listed).with_columns(about=about)


def _typed(corpus: Corpus, name: str) -> pl.Series:
    column = corpus.meta[name]
    if name not in corpus.number_types:
        return column.fill_null("")
    if (column.cast(pl.Float64, strict=False).abs() >= _LARGEST_NUMBER).any():
        return column.fill_null("")
    return column.cast(corpus.number_types[name], strict=False)
