"""Parquet: rows in, and records in and out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_admul.files.chunks import batched
from spacy_admul.files.plain_values import as_text
from spacy_admul.files.problems import reading_as
from spacy_admul.outputs import STANDARD

_ROW_GROUP_CHARACTERS = 2_000_000
_METAPHOR = {
    "start": pa.int64(),
    "end": pa.int64(),
    "text": pa.string(),
    "lemma": pa.string(),
    "sentence": pa.list_(pa.int64()),
}
_METAPHOR |= {o.key: pa.string() if o.labels else pa.float64() for o in STANDARD.values()}
_METAPHOR |= {output.flag: pa.bool_() for output in STANDARD.values() if output.flag}
_FIELDS = {
    "id": pa.string(),
    "text": pa.string(),
    "lang": pa.string(),
    "n_words": pa.int64(),
    "n_metaphors": pa.int64(),
    "sentences": pa.list_(pa.list_(pa.int64())),
}


def read_rows(stream: IO[bytes], name: str) -> tuple[list[str], int, Iterator[dict[str, Any]]]:
    """The column names, the number of rows, and the rows."""
    with reading_as("Parquet", name):
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        schema = pa.schema(map(_without_nanoseconds, file.schema_arrow))

    def rows() -> Iterator[dict[str, Any]]:
        with reading_as("Parquet", name):
            for batch in file.iter_batches(batch_size=256, use_threads=False):
                yield from batch.cast(schema, safe=False).to_pylist()

    return schema.names, file.metadata.num_rows, rows()


def _without_nanoseconds(field: pa.Field) -> pa.Field:
    """pandas writes them, and Python's dates can't hold them."""
    if pa.types.is_timestamp(field.type) and field.type.unit == "ns":
        return field.with_type(pa.timestamp("us", field.type.tz))
    return field


def write_records(records: Iterable[dict[str, Any]], path: Path) -> None:
    """`records` is read more than once: first to find the columns."""
    meta_types, sample = _survey(records)
    text_columns = [name for name, kind in meta_types.items() if kind == pa.string()]
    # Parquet can't hold a struct without fields.
    schema = pa.schema(
        _FIELDS
        | {"metaphors": pa.list_(_metaphor_type(sample))}
        | ({"meta": pa.struct(meta_types)} if meta_types else {})
    )
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for group in batched(records, _size, _ROW_GROUP_CHARACTERS):
            for meta in (record["meta"] for record in group):
                meta.update({k: as_text(meta[k]) for k in text_columns if meta.get(k) is not None})
            writer.write_table(pa.Table.from_pylist(group, schema))


def _survey(records: Iterable[dict[str, Any]]) -> tuple[dict[str, pa.DataType], dict[str, Any]]:
    """The types of the texts' own columns, and a value for each key that a metaphor has."""
    seen: dict[str, set[Any]] = defaultdict(set)
    sample: dict[str, Any] = {}
    for record in records:
        for name, value in record["meta"].items():
            inexact = isinstance(value, int) and abs(value) > 2**53
            seen[name].update(() if value is None else ["long" if inexact else type(value)])
        # The metaphors of one record have the same keys.
        for metaphor in record["metaphors"][:1]:
            sample |= {key: value for key, value in metaphor.items() if sample.get(key) is None}
    return _meta_types(seen), sample


def _metaphor_type(sample: dict[str, Any]) -> pa.DataType:
    """With any outputs of the weights' own. An empty list wouldn't tell what it is a list of."""
    types = {
        key: pa.list_(pa.string()) if key == "paraphrases" else pa.scalar(value).type
        for key, value in sample.items()
    }
    return pa.struct(types | _METAPHOR)


def _size(record: dict[str, Any]) -> int:
    return 100 + len(record["text"]) + len(str(record["meta"]))


def _meta_types(seen: dict[str, set[Any]]) -> dict[str, pa.DataType]:
    """Numbers and booleans keep their type; a mixed or nested column becomes JSON text."""
    choices: list[tuple[set[Any], pa.DataType]] = [
        ({str}, pa.string()),
        ({bool}, pa.bool_()),
        ({int, "long"}, pa.int64()),
        ({int, float}, pa.float64()),
    ]
    return {
        name: next((kind for allowed, kind in choices if types <= allowed), pa.string())
        for name, types in seen.items()
    }
