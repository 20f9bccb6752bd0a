"""Opening a source and handing it to the reader of its format."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import IO

from spacy_admul.reading import documents, rows, stored_docs, treebank
from spacy_admul.reading.entries import Entry, ReadOptions, Source

_SPLITTERS: dict[str, Callable[[IO[bytes], Source, ReadOptions], Iterator[Entry]]] = {
    "text": documents.split_text,
    "docx": documents.split_document,
    "pdf": documents.split_document,
    "csv": rows.split_table,
    "tsv": rows.split_table,
    "xlsx": rows.split_table,
    "jsonl": rows.split_json_lines,
    "json": rows.split_json_lines,
    "parquet": rows.split_parquet,
    "conllu": treebank.split,
    "spacy": stored_docs.split,
}
_NEEDS_SEEKING = ("xlsx", "parquet")


def read_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    if source.text is not None:
        yield documents.text_entry(source, source.text, options)
        return
    with source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer) as stream:
        buffered = source.format in _NEEDS_SEEKING and not stream.seekable()
        split = _SPLITTERS[source.format]
        yield from split(io.BytesIO(stream.read()) if buffered else stream, source, options)
