"""From a tagged Doc to its record."""

from bisect import bisect_right
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.words import word_mask
from spacy_admul.lexical.lemmas import lemmatize
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import Record

_DIGITS = 4


def new_record(text: Text) -> Record:
    return {
        "id": text.id,
        "text": text.text,
        "n_words": 0,
        "n_metaphors": 0,
        "metaphors": [],
        "meta": text.meta,
    }


def add_doc(record: Record, doc: Doc, offset: int, *, lang: str, has_novelty: bool) -> None:
    """Add the results of a tagged Doc, which starts at `offset` in the record's text."""
    marked = [token for span in doc.spans["metaphors"] for token in span]
    if not marked:
        record["n_words"] += int(np.count_nonzero(word_mask(doc)))
        return
    # Reading user_data is what `token._.x` does, at a tenth of the cost.
    data: dict[Any, Any] = doc.user_data
    # The rate gives the detector's own count, and is far cheaper than finding the words again.
    record["n_words"] += round(len(marked) / data["._.", "metaphor_rate", None, None])
    record["n_metaphors"] += len(marked)
    bounds = sentence_bounds(doc)
    ends = [end for _, end in bounds]
    sentence_end = 0
    for token in marked:
        if token.i >= sentence_end:
            sentence_start, sentence_end = bounds[bisect_right(ends, token.i)]
            sentence = _characters(doc, sentence_start, sentence_end, offset)
        word, at = token.text, token.idx
        pos = data["._.", "metaphor_pos", at, None]
        novelty = data["._.", "metaphor_novelty", at, None] if has_novelty else None
        record["metaphors"].append(
            {
                "start": offset + at,
                "end": offset + at + len(word),
                "text": word,
                "lemma": token.lemma_ or lemmatize(word, pos, lang),
                "pos": pos,
                "score": round(data["._.", "metaphor_score", at, None], _DIGITS),
                "novelty": None if novelty is None else round(novelty, _DIGITS),
                "sentence": sentence,
            }
        )


def _characters(doc: Doc, start: int, end: int, offset: int) -> list[int]:
    """The offsets of a sentence that has a word, without the space around it."""
    while (first := doc[start]).is_space:
        start += 1
    while (last := doc[end - 1]).is_space:
        end -= 1
    return [offset + first.idx, offset + last.idx + len(last)]
