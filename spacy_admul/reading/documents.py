"""Files that hold one text each, and plain text with one on each line."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.decoding import BAD_BYTE, UTF8, Decoding
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text

_DECLARED = re.compile(
    rb"""<(?:\?xml[^>]{0,200}?encoding|meta[^>]{0,200}?charset) ?= ?["']?([\w-]{1,30})""",
    re.IGNORECASE,
)
_DECLARATION_BYTES = 4096


def split_text(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    yield _whole(stream, source, options.decoding, _as_it_is)


def split_typed(source: Source, text: str, options: ReadOptions) -> Iterator[Entry]:
    if options.lines:
        yield from _each_line(io.StringIO(text, newline=None), source, options.decoding)
    else:
        yield Entry(source, _parse, (text, options.decoding, _as_it_is), len(text))


def split_lines(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    return _each_line(options.decoding.lines(stream, source.name), source, options.decoding)


def split_markdown(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    from spacy_admul.reading.markdown import read_markdown

    yield _whole(stream, source, options.decoding, read_markdown)


def split_subtitles(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    from spacy_admul.reading.subtitles import read_subtitles

    yield _whole(stream, source, options.decoding, read_subtitles)


def split_html(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    from spacy_admul.reading.web_pages import main_text

    data = limits.read_whole(stream, source.name, limits.MAX_XML_BYTES)
    yield _whole(io.BytesIO(data), source, declared_decoding(data, options.decoding), main_text)


def split_pdf(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    data = limits.read_whole(stream, source.name, limits.MAX_WHOLE_BYTES)
    yield Entry(source, _parse_pdf, (data,), len(data))


def declared_decoding(markup: bytes, chosen: Decoding) -> Decoding:
    """HTML and XML name their own encoding. Only `--encoding` or a byte-order mark overrules it."""
    declared = _DECLARED.search(markup, 0, _DECLARATION_BYTES)
    if declared and chosen.encoding == UTF8.encoding and not markup.startswith(codecs.BOM_UTF8):
        with suppress(LookupError, AdmulError):
            name = codecs.lookup(declared[1].decode()).name
            # As browsers read them. A declaration that could be read as ASCII isn't in UTF-16.
            name = "cp1252" if name in ("ascii", "iso8859-1") else name
            return chosen if name.startswith("utf") else replace(chosen, encoding=name)
    return chosen


def _whole(
    stream: IO[bytes], source: Source, decoding: Decoding, extract: Callable[[str, str], str]
) -> Entry:
    text = io.StringIO()
    for line in decoding.lines(stream, source.name):
        text.write(line)
        limits.check_row_size(text.tell(), source.name)
    return Entry(source, _parse, (text.getvalue(), decoding, extract), text.tell())


def _as_it_is(text: str, name: str) -> str:
    return text


def _parse(
    source: Source, content: str, decoding: Decoding, extract: Callable[[str, str], str]
) -> Text:
    text = extract(decoding.mend(content, source.name), source.name)
    return Text(source.id, text, repaired=BAD_BYTE in content)


def _each_line(lines: Iterable[str], source: Source, decoding: Decoding) -> Iterator[Entry]:
    n_read = n_blank = 0
    for number, line in enumerate(lines, 1):
        n_read += len(line)
        if line.isspace() or not line:
            n_blank += 1
        else:
            arguments = (line.removesuffix("\n"), decoding, number)
            yield Entry(source, _parse_line, arguments, len(line), source.share(n_read))
    note("blank line", "passed over", source.name, n_blank)


def _parse_line(source: Source, line: str, decoding: Decoding, number: int) -> Text:
    text = decoding.mend(line, source.name, number)
    return Text(source.row_id(number), text, repaired=BAD_BYTE in line)


def _parse_pdf(source: Source, data: bytes) -> Text:
    from spacy_admul.reading.pdf.prose import read_pdf

    return Text(source.id, read_pdf(data, source.name))
