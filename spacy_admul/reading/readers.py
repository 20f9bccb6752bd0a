"""Opening a source and handing it to the reader of its format."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from importlib import import_module
from typing import IO

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.reading import archives
from spacy_admul.reading.documents import split_typed
from spacy_admul.reading.entries import Entry, ReadOptions, Source

Splitter = Callable[[IO[bytes], Source, ReadOptions], Iterator[Entry]]

# By name, so that a run imports only the libraries of its own formats.
_SPLITTERS = {
    "text": ("documents", "split_text"),
    "markdown": ("documents", "split_markdown"),
    "html": ("documents", "split_html"),
    "srt": ("documents", "split_subtitles"),
    "vtt": ("documents", "split_subtitles"),
    "pdf": ("documents", "split_pdf"),
    "docx": ("word", "split"),
    "xml": ("xml_texts", "split"),
    "csv": ("rows", "split_table"),
    "tsv": ("rows", "split_table"),
    "xlsx": ("rows", "split_table"),
    "jsonl": ("rows", "split_json_lines"),
    "json": ("rows", "split_json_lines"),
    "parquet": ("rows", "split_parquet"),
    "conllu": ("treebank", "split"),
    "spacy": ("stored_docs", "split"),
}
_NEEDS_SEEKING = ("xlsx", "parquet")
# Each of these is read before its first text is given, so a fault costs that file and no more.
_DOCUMENTS = ("text", "markdown", "html", "srt", "vtt", "pdf", "docx", "xml")
_HAS_LINES = ("text", "markdown")


def read_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    if options.lines and source.format in _HAS_LINES:
        return _entries(source, options, _splitter("documents", "split_lines"))
    entries = _entries(source, options, _splitter(*_SPLITTERS[source.format]))
    if source.format not in _DOCUMENTS:
        return entries
    if options.lines:
        note("file", "read whole, as --lines is for .txt and .md files", source.name)
    return _or_broken(entries, source)


def _splitter(module: str, name: str) -> Splitter:
    return getattr(import_module(f"spacy_admul.reading.{module}"), name)


def _or_broken(entries: Iterator[Entry], source: Source) -> Iterator[Entry]:
    try:
        yield from entries
    except AdmulError as error:
        yield Entry.broken(source, str(error), 1.0)


def _entries(source: Source, options: ReadOptions, split: Splitter) -> Iterator[Entry]:
    if source.text is not None:
        yield from split_typed(source, source.text, options)
    elif source.member or source.gzipped:
        with archives.unpacked(source) as (stream, share):
            for entry in split(_seekable_if_needed(stream, source), source, options):
                yield entry._replace(progress=share())
    else:
        with source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer) as stream:
            yield from split(_seekable_if_needed(stream, source), source, options)


def _seekable_if_needed(stream: IO[bytes], source: Source) -> IO[bytes]:
    if source.format in _NEEDS_SEEKING and not stream.seekable():
        return io.BytesIO(limits.read_whole(stream, source.name, limits.MAX_WHOLE_BYTES))
    return stream
