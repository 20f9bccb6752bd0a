"""Files that hold one text each: plain text, Word and PDF."""

import io
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import BAD_BYTE, Decoding
from spacy_admul.files.problems import reading_as
from spacy_admul.files.values import valid_text
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text

# Not what tracked changes removed, nor the copy of a text box that is kept for old programs.
_VISIBLE_RUNS = (
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def split_text(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    lines = options.decoding.lines(stream, source.name)
    if not options.lines:
        yield text_entry(source, _join(lines, "", source), options)
        return
    n_read = 0
    for number, line in enumerate(lines, 1):
        n_read += len(line)
        if line.strip():
            arguments = (line.removesuffix("\n"), options.decoding, number)
            yield Entry(source, _parse_line, arguments, len(line), source.share(n_read))


def text_entry(source: Source, text: str, options: ReadOptions) -> Entry:
    return Entry(source, _parse_text, (text, options.decoding), len(text))


def split_document(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    data = stream.read()
    yield Entry(source, _parse_docx if source.format == "docx" else _parse_pdf, (data,), len(data))


def _join(parts: Iterable[str], separator: str, source: Source) -> str:
    text = io.StringIO()
    for number, part in enumerate(parts):
        text.write(separator + part if number else part)
        limits.check_row_size(text.tell(), source.name)
    return text.getvalue()


def _parse_text(source: Source, text: str, decoding: Decoding) -> Text:
    return Text(source.id, decoding.mend(text, source.name), repaired=BAD_BYTE in text)


def _parse_line(source: Source, line: str, decoding: Decoding, number: int) -> Text:
    text = decoding.mend(line, source.name, number)
    return Text(source.row_id(number), text, repaired=BAD_BYTE in line)


def _parse_docx(source: Source, data: bytes) -> Text:
    import docx
    from docx.oxml.ns import qn

    with reading_as("a Word document", source.name):
        limits.check_unpacked_size(io.BytesIO(data), source.name, limits.MAX_DOCX_BYTES)
        # `Document.paragraphs` would miss tables, tracked insertions and content controls.
        paragraphs: dict[Any, list[str]] = defaultdict(list)
        for run in docx.Document(io.BytesIO(data)).element.body.xpath(_VISIBLE_RUNS):
            paragraphs[next(run.iterancestors(qn("w:p")), None)].append(run.text)
    texts = ("".join(runs) for runs in paragraphs.values())
    return Text(source.id, _join(filter(str.strip, texts), "\n\n", source))


def _parse_pdf(source: Source, data: bytes) -> Text:
    import pypdf

    # It would report each harmless flaw in a file's structure.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    with reading_as("a PDF", source.name):
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        # One line break, since a sentence can go on over the page.
        text = _join((page.extract_text().strip() for page in pages), "\n", source)
    if not text.strip():
        raise AdmulError(f"{source.name} has no text layer. If it is a scan, run OCR on it first.")
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return Text(source.id, valid_text(text))
