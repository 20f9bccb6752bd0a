"""Opening a source and handing it to the reader of its format."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import IO

from spacy_admul.formats import docbin, documents, rows, treebank
from spacy_admul.formats.pieces import Piece, ReadOptions, Source

_SPLITTERS: dict[str, Callable[[IO[bytes], Source, ReadOptions], Iterator[Piece]]] = {
    "text": documents.split_text,
    "docx": documents.split_document,
    "pdf": documents.split_document,
    "csv": rows.split_table,
    "tsv": rows.split_table,
    "xlsx": rows.split_table,
    "jsonl": rows.split_json_lines,
    "parquet": rows.split_parquet,
    "conllu": treebank.split,
    "spacy": docbin.split,
}
_NEEDS_SEEKING = ("xlsx", "parquet")


def read_pieces(source: Source, options: ReadOptions) -> Iterator[Piece]:
    if source.text is not None:
        yield documents.text_piece(source, source.text, options)
        return
    with source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer) as stream:
        buffered = source.format in _NEEDS_SEEKING and not stream.seekable()
        split = _SPLITTERS[source.format]
        yield from split(io.BytesIO(stream.read()) if buffered else stream, source, options)
