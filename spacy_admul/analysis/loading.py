"""Records become columns, a batch at a time, since ten million words of dicts take gigabytes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus
from spacy_admul.errors import AdmulError
from spacy_admul.files.chunks import batched
from spacy_admul.files.plain_values import as_text
from spacy_admul.records.record import Record

_BATCH_CHARACTERS = 150_000
_TEXT_TYPES = {"id": pl.String, "text": pl.String, "lang": pl.Categorical, "n_words": pl.Int64}
_MARK_TYPES = {
    "start": pl.Int32,
    "end": pl.Int32,
    "text": pl.Categorical,
    "lemma": pl.Categorical,
    "pos": pl.Categorical,
    "score": pl.Float64,
    "novelty": pl.Float64,
    "vividness": pl.Float64,
    "vivid": pl.Boolean,
    "domain": pl.Categorical,
}


def load_corpus(records: Iterable[Record]) -> Corpus:
    parts: list[tuple[pl.DataFrame, ...]] = []
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    further: dict[str, None] = {}
    first, has_sentences = 0, True
    batches = batched(records, lambda record: len(record["text"]) + 100, _BATCH_CHARACTERS)
    # The empty batch gives the frames their columns where there are no records.
    for batch in chain([[]], batches):
        try:
            parts.append(_frames(batch, first, kinds, further))
        except LookupError, TypeError, ValueError, OverflowError, pl.exceptions.PolarsError:
            raise _damaged(batch) from None
        first += len(batch)
        has_sentences &= all(record["sentences"] is not None for record in batch)
    texts, meta, marks, sentences = (
        pl.concat(frames, how="diagonal_relaxed", rechunk=False)
        for frames in zip(*parts, strict=True)
    )
    numeric: dict[str, pl.DataType] = {
        name: pl.Float64() if float in types else pl.Int64()
        for name, types in kinds.items()
        if types - {type(None)} <= {int, float}
    }
    return Corpus(
        texts=texts,
        meta={name: meta[f":{name}"] for name in kinds},
        number_types=numeric,
        marks=marks,
        further=list(further),
        sentences=sentences if has_sentences else None,
    )


def _frames(
    batch: list[Record], first: int, kinds: dict[str, set[type]], further: dict[str, None]
) -> tuple[pl.DataFrame, ...]:
    docs = np.arange(first, first + len(batch), dtype=np.int32)
    texts = pl.DataFrame({key: [r[key] for r in batch] for key in _TEXT_TYPES}, _TEXT_TYPES)

    # The colon keeps users' names, such as "*", from being read as patterns.
    meta = [pl.Series("doc", docs)]
    for name in dict.fromkeys(chain.from_iterable(record["meta"] for record in batch)):
        cells = [record["meta"].get(name) for record in batch]
        kinds[name].update(map(type, cells))
        meta.append(pl.Series(f":{name}", list(map(as_text, cells)), pl.String))

    found = [metaphor for record in batch for metaphor in record["metaphors"]]
    bounds = _integers(map(itemgetter("sentence"), found), len(found), 2)
    marks = pl.DataFrame(
        {key: list(map(itemgetter(key), found)) for key in _MARK_TYPES}, _MARK_TYPES
    ).rename({"text": "word"})
    others = sorted(set().union(*found) - {*_MARK_TYPES, "sentence"})
    further.update(dict.fromkeys(others))
    marks = marks.with_columns(
        *(pl.Series(key, [mark.get(key) for mark in found], strict=False) for key in others),
        doc=np.repeat(docs, [len(record["metaphors"]) for record in batch]),
        sentence_start=bounds[:, 0],
        sentence_end=bounds[:, 1],
    )

    listed = [record["sentences"] or () for record in batch]
    lengths = list(map(len, listed))
    sentences = pl.from_numpy(
        _integers(chain.from_iterable(listed), sum(lengths), 3),
        ["start", "end", "n_words"],
        orient="row",
    ).with_columns(doc=np.repeat(docs, lengths))
    return texts, pl.DataFrame(meta), marks, sentences


def _integers(rows: Iterable[list[int]], n_rows: int, width: int) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), np.int32).reshape(n_rows, width)


def _damaged(batch: list[Record]) -> AdmulError:
    """Names the first record that fails by itself."""
    for record in batch if len(batch) > 1 else ():
        load_corpus([record])
    return AdmulError(
        f"The result with the id {batch[0]['id']!r} isn't as `predict` wrote it: a field of its "
        "metaphors or sentences is missing or of the wrong type. Tag the text again."
    )
