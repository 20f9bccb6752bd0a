"""The record: the plain form of a tagged text, which every output is made from."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_admul.annotations import word_mask
from spacy_admul.errors import AdmulError
from spacy_admul.formats.lemmas import lemmatize
from spacy_admul.formats.pieces import Text
from spacy_admul.formats.problems import require_extra
from spacy_admul.sentences import sentence_bounds

Record = dict[str, Any]
_KEYS = {"id": str, "text": str, "n_words": int, "n_metaphors": int, "metaphors": list}
_DIGITS = 4
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these raw, but terminals obey some and line splitters break at others.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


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


def to_json_lines(records: Iterable[Record]) -> bytes:
    lines = "".join([_encode(record) + "\n" for record in records])
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", lines).encode()


def read_records(path: Path) -> Iterator[Record]:
    """Stream the results that `predict` wrote as JSON Lines or Parquet."""
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".parquet"):
        raise AdmulError(f"{path} should be results of `predict`, ending in .jsonl or .parquet.")
    with path.open("rb") as file:
        if suffix == ".parquet":
            require_extra("pyarrow", "parquet", "Reading Parquet")
            from spacy_admul.formats import parquet

            for number, row in enumerate(parquet.read_rows(file, str(path))[2], 1):
                yield _checked(row, f"{path}, row {number}")
            return
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    row = json.loads(line)
                except (ValueError, RecursionError):
                    raise AdmulError(f"{path}, line {number}: not valid JSON.") from None
                yield _checked(row, f"{path}, line {number}")


def _checked(row: Any, place: str) -> Record:
    for key, kind in _KEYS.items():
        if not (isinstance(row, dict) and isinstance(row.get(key), kind)):
            raise AdmulError(f"{place}: not a result of `predict`, since it lacks {key!r}.")
    row["meta"] = row.get("meta") or {}
    return row


@dataclass(frozen=True)
class RecordFile:
    """Records that can be gone through more than once, without holding them in memory."""

    path: Path

    def __iter__(self) -> Iterator[Record]:
        return read_records(self.path)
