"""The record: the plain form of a tagged text, which every output is made from."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from spacy_admul.errors import AdmulError
from spacy_admul.files.problems import require_extra

Record = dict[str, Any]
RECORD_SUFFIXES = (".jsonl", ".parquet")
_KEYS = {"id": str, "text": str, "n_words": int, "n_metaphors": int, "metaphors": list}
_NEW_IN_FORMAT_2 = dict.fromkeys(("vividness", "vivid", "domain"))
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these raw, but terminals obey some and line splitters break at others.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


def to_json_lines(records: Iterable[Record]) -> bytes:
    lines = "".join([_encode(record) + "\n" for record in records])
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", lines).encode()


def write_records(records: Iterable[Record], path: Path) -> None:
    """For Parquet, `records` is read more than once."""
    if path.suffix.lower() == ".parquet":
        from spacy_admul.records import parquet

        parquet.write_records(records, path)
        return
    with path.open("wb") as file:
        file.writelines(to_json_lines([record]) for record in records)


def read_records(path: Path) -> Iterator[Record]:
    """Stream the results that `predict` wrote as JSON Lines or Parquet, in the present format."""
    suffix = path.suffix.lower()
    if suffix not in RECORD_SUFFIXES:
        raise AdmulError(f"{path} should be results of `predict`, ending in .jsonl or .parquet.")
    with path.open("rb") as file:
        if suffix == ".parquet":
            require_extra("pyarrow", "parquet", "Reading Parquet")
            from spacy_admul.records import parquet

            for number, row in enumerate(parquet.read_rows(file, str(path))[2], 1):
                yield _checked(row, path, "row", number)
            return
        for number, line in enumerate(file, 1):
            if not line.isspace():
                try:
                    # Twice as fast as the standard library's parser.
                    row = from_json(line.removeprefix(b"\xef\xbb\xbf"))
                except ValueError:
                    raise AdmulError(f"{path}, line {number}: not valid JSON.") from None
                yield _checked(row, path, "line", number)


def _checked(row: Any, path: Path, part: str, number: int) -> Record:
    for key, kind in _KEYS.items():
        if not (isinstance(row, dict) and isinstance(row.get(key), kind)):
            raise AdmulError(
                f"{path}, {part} {number}: not a result of `predict`, since it lacks {key!r}."
            )
    row["meta"] = row.get("meta") or {}
    if not (isinstance(row["meta"], dict) and set(map(type, row["metaphors"])) <= {dict}):
        raise AdmulError(f"{path}, {part} {number}: its 'meta' or 'metaphors' is damaged.")
    return row if "sentences" in row else _from_format_1(row)


def _from_format_1(record: Record) -> Record:
    """What release 0.1.1 didn't record is null."""
    metaphors = [{**_NEW_IN_FORMAT_2, **metaphor} for metaphor in record["metaphors"]]
    return {"lang": None, **record, "metaphors": metaphors, "sentences": None}


@dataclass(frozen=True)
class RecordFiles:
    """Records that can be gone through more than once, without holding them in memory."""

    paths: Sequence[Path]

    def __iter__(self) -> Iterator[Record]:
        for path in self.paths:
            yield from read_records(path)
