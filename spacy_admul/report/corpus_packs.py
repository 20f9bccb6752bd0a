"""A study's texts and marks, as columns. corpus.js reads them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.counting import lemma_key
from spacy_admul.analysis.grouping import GroupColumn
from spacy_admul.analysis.study import Study
from spacy_admul.analysis.summary import per_1000
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping
from spacy_admul.report.packs import Pack, label_packs, number_pack, text_pack

SCORES = ("score", "novelty", "vividness")
# Records round scores to four decimals, so whole numbers of steps lose nothing.
SCORE_STEPS = 10_000
_BLOCK_CHARACTERS = 200_000


def corpus_packs(study: Study, facets: Sequence[str]) -> Iterator[Pack]:
    """`facets` are the groupings, written as for `--by`, by which the page filters texts."""
    corpus = study.corpus
    yield from _mark_packs(corpus)
    yield from label_packs("text-id", corpus.texts["id"])
    yield from label_packs("text-lang", corpus.texts["lang"])
    for number, (name, cells) in enumerate(corpus.meta.items()):
        yield from label_packs(f"column-{number}", cells, _dates(study, name))
    for number, spec in enumerate(facets):
        yield from label_packs(f"facet-{number}", study.labels(spec))
    for number, topic in enumerate(["", *corpus.topics]):
        yield from _topic_packs(corpus, topic, f"topic-{number}")
    yield from _block_packs(corpus.texts["text"])


def _dates(study: Study, column: str) -> pl.Series | None:
    """If the trend follows this column, its dates, as finely as they can be read."""
    if study.time is None or not GroupColumn(study.time).find([column]):
        return None
    with suppress(AdmulError), keeping():
        return study.labels(study.time) + " " + study.labels(f"{column}:day")
    return study.labels(study.time)


def _mark_packs(corpus: Corpus) -> Iterator[Pack]:
    marks = corpus.marks
    first = np.searchsorted(marks["doc"].to_numpy(), np.arange(corpus.texts.height + 1))
    yield number_pack("text-firstMark", first)
    yield number_pack("mark-text", marks["doc"])
    yield number_pack("mark-start", marks["start"])
    # Distances are smaller than offsets.
    yield number_pack("mark-length", marks["end"] - marks["start"])
    yield number_pack("mark-before", (marks["start"] - marks["sentence_start"]).clip(0))
    yield number_pack("mark-after", (marks["sentence_end"] - marks["end"]).clip(0))
    # 0 stands for a missing value.
    yield number_pack("mark-vivid", (marks["vivid"].cast(pl.Int8) + 1).fill_null(0))
    for name in SCORES:
        steps = (marks[name].fill_nan(None).clip(0, 1) * SCORE_STEPS).round().cast(pl.Int32)
        yield number_pack(f"mark-{name}", (steps + 1).fill_null(0))
    yield from label_packs("mark-lemma", lemma_key(marks["lemma"]))
    yield from label_packs("mark-pos", marks["pos"])
    yield from label_packs("mark-domain", marks["domain"])
    for number, name in enumerate(corpus.further):
        values = marks[name]
        if isinstance(values.dtype, pl.List):
            values = values.cast(pl.List(pl.String)).list.join("; ")
        yield from label_packs(f"further-{number}", values)


def _topic_packs(corpus: Corpus, topic: str, name: str) -> Iterator[Pack]:
    inside = np.ones(corpus.marks.height, bool)
    if topic:
        inside = corpus.topics[topic][corpus.sentence_rows(corpus.marks)]
    words = corpus.words_about(topic)
    counts = np.bincount(corpus.marks["doc"].to_numpy()[inside], minlength=len(words))
    shares = np.divide(counts, words, out=np.full(len(words), np.nan), where=words > 0)
    yield number_pack(f"{name}-inside", inside)
    yield number_pack(f"{name}-words", words)
    yield number_pack(f"{name}-rate", per_1000(shares))


def _block_packs(texts: pl.Series) -> Iterator[Pack]:
    """Whole texts, in blocks. A null character ends each, so that no phrase spans two."""
    lengths = texts.str.len_chars().to_numpy().astype(np.int64)
    starts = np.cumsum(lengths + 1) - (lengths + 1)
    _, first, block = np.unique(starts // _BLOCK_CHARACTERS, return_index=True, return_inverse=True)
    bounds = np.append(first, len(texts))
    yield number_pack("block-firstText", bounds)
    yield number_pack("text-block", block)
    yield number_pack("text-offset", starts - starts[first][block])
    yield number_pack("text-length", lengths)
    for number, (start, end) in enumerate(pairwise(bounds.tolist())):
        yield text_pack(f"block-{number}", "\0".join(texts[start:end]))
