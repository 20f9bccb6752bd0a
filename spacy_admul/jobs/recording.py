"""From a tagged Doc to its record."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_admul.doc.markup import is_markup
from spacy_admul.doc.paraphrases import PARAPHRASES, has_paraphrases
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.user_data import stored_values
from spacy_admul.doc.words import word_mask
from spacy_admul.lexical.lemmas import lemmatize
from spacy_admul.outputs import METAPHOR, WORD_CLASS, Output, with_standard
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import Record

_DIGITS = 4


def new_record(text: Text, lang: str) -> Record:
    return {
        "id": text.id,
        "text": text.text,
        "lang": lang,
        "n_words": 0,
        "n_metaphors": 0,
        "metaphors": [],
        "sentences": [],
        "meta": text.meta,
    }


def add_doc(
    record: Record,
    doc: Doc,
    offset: int,
    outputs: Sequence[Output],
    spans_key: str = "metaphors",
    *,
    prefix: str = "",
    paraphrases: bool = False,
) -> None:
    """Add a Doc, which starts at `offset` in the record's text. `outputs` are its detector's.

    With `paraphrases` each mark has that key, which is None if the Doc wasn't paraphrased.
    """
    ends, sentences = _sentences(doc, offset)
    record["sentences"] += sentences
    record["n_words"] += sum(n_words for _, _, n_words in sentences)
    marked = [token for span in doc.spans[spans_key] for token in span]
    record["n_metaphors"] += len(marked)
    if not marked:
        return
    starts = [token.idx for token in marked]
    columns = _columns(doc, starts, outputs, prefix)
    if paraphrases:
        found, field = has_paraphrases(doc, prefix), prefix + PARAPHRASES
        columns["paraphrases"] = [token._.get(field) if found else None for token in marked]
    classes = columns.pop(WORD_CLASS.key)
    for token, at, pos, *values in zip(marked, starts, classes, *columns.values(), strict=True):
        word, pos = token.text, pos or ""
        metaphor = {
            "start": offset + at,
            "end": offset + at + len(word),
            "text": word,
            "lemma": token.lemma_ or lemmatize(word, pos, record["lang"]),
            "pos": pos,
        }
        metaphor.update(zip(columns, values, strict=True))
        metaphor["sentence"] = sentences[bisect_right(ends, token.i)][:2]
        record["metaphors"].append(metaphor)


def _columns(
    doc: Doc, starts: list[int], outputs: Sequence[Output], prefix: str
) -> dict[str, list[Any]]:
    """For each key, the values of the tokens at `starts`. An output that is lacking gives None."""
    data, present = stored_values(doc), {METAPHOR.name, *(output.name for output in outputs)}
    columns: dict[str, list[Any]] = {}
    for output in with_standard(outputs):
        values: list[Any] = [None] * len(starts)
        flags = values
        if output.name in present:
            field, empty = prefix + output.field, output.empty
            values = [data.get(("._.", field, at, None), empty) for at in starts]
            if not output.labels:
                flags = [value >= output.threshold for value in values]
                values = [round(value, _DIGITS) for value in values]
        columns[output.key] = values
        if output.flag:
            columns[output.flag] = flags
    return columns


def _sentences(doc: Doc, offset: int) -> tuple[list[int], list[list[int]]]:
    """For each sentence with a word: the token that it ends before; its offsets and its words."""
    words_before = [0, *np.cumsum(word_mask(doc)).tolist()]
    tokens = doc.to_array(["IDX", "LENGTH", "IS_SPACE", "NORM"]).reshape(-1, 4)
    starts, lengths = tokens[:, :2].T.tolist()
    is_space = (tokens[:, 2].astype(bool) | is_markup(tokens[:, 3])).tolist()
    ends: list[int] = []
    sentences: list[list[Any]] = []
    for first, end in sentence_bounds(doc):
        if n_words := words_before[end] - words_before[first]:
            last = end - 1
            while is_space[first]:
                first += 1
            while is_space[last]:
                last -= 1
            ends.append(end)
            sentences.append(
                [offset + starts[first], offset + starts[last] + lengths[last], n_words]
            )
    return ends, sentences
