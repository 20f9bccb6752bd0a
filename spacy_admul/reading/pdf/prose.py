"""From a PDF's lines to paragraphs."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.problems import reading_as
from spacy_admul.reading.pdf.hyphens import LineJoiner
from spacy_admul.reading.pdf.margins import clear_margins
from spacy_admul.reading.pdf.pages import Line, Page, read_pages
from spacy_admul.reading.pdf.reading_order import in_reading_order

_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)\]]*$")
_CAPTION = re.compile(r"(?:Fig\.|Figure|Table) ?[\dIVX]+[.:]", re.IGNORECASE)
_UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_OCR = "Run OCR on it first."


@dataclass
class _Paragraph:
    lines: list[Line]
    page: int
    """Where its last line is."""

    @property
    def is_unfinished(self) -> bool:
        return not _SENTENCE_END.search(self.lines[-1].text[-8:])


def read_pdf(data: bytes, name: str) -> str:
    with reading_as("a PDF", name):
        pages = read_pages(data, name)
    _check_pictures(pages, name)
    found = [[] if page.is_picture else page.lines for page in pages]
    kept = clear_margins(found)
    n_margin = sum(map(len, found)) - sum(map(len, kept)) + sum(page.n_turned for page in pages)
    paragraphs = _paragraphs([in_reading_order(lines) for lines in kept])
    joiner = LineJoiner([line.text for paragraph in paragraphs for line in paragraph.lines])
    text = "\n\n".join(joiner.join([line.text for line in p.lines]) for p in paragraphs)
    text, n_unreadable = _UNREADABLE.subn("\ufffd", text)
    if n_unreadable > 0.25 * len(text):
        raise AdmulError(f"{name} has fonts that don't say which letters they show. {_OCR}")
    note("PDF line", "left out as running heads, page numbers or stamps", name, n_margin)
    return text


def _check_pictures(pages: list[Page], name: str) -> None:
    pictures = [number for number, page in enumerate(pages, 1) if page.is_picture]
    n_texts = sum(bool(page.lines) and not page.is_picture for page in pages)
    if not n_texts:
        raise AdmulError(f"{name} has no text layer. If it is a scan, run OCR on it first.")
    if len(pictures) > n_texts:
        raise AdmulError(
            f"{name}: {len(pictures):,} of its {len(pages):,} pages are pictures with no text, "
            f"from page {pictures[0]}. {_OCR}"
        )
    for number in pictures:
        note("PDF page", "with a picture and no text, which OCR may read", f"{name}, page {number}")


def _paragraphs(pages: list[list[Line]]) -> list[_Paragraph]:
    leading = _usual_leading(pages)
    paragraphs: list[_Paragraph] = []
    # By font size. Footnotes and captions come between the halves of a sentence.
    interrupted: dict[int, _Paragraph] = {}
    current = None
    for number, lines in enumerate(pages):
        for line in lines:
            size = _size(line)
            if current is None or _starts_paragraph(current, line, number, leading):
                if current and current.is_unfinished and len(current.lines) > 1:
                    interrupted[_size(current.lines[-1])] = current
                current = interrupted.get(size)
                if current and line.text[0].islower() and number - current.page <= 2:
                    del interrupted[size]
                else:
                    paragraphs.append(current := _Paragraph([], number))
            if len(current.lines) == 4:  # Running text has set in again.
                interrupted.pop(size, None)
            current.lines.append(line)
            current.page = number
    return paragraphs


def _size(line: Line) -> int:
    return round(2 * line.size)


def _usual_leading(pages: list[list[Line]]) -> dict[int, int]:
    steps: dict[int, Counter[int]] = defaultdict(Counter)
    for lines in pages:
        for above, line in pairwise(lines):
            if 0.8 * line.size < (step := line.baseline - above.baseline) < 2.6 * line.size:
                steps[_size(line)][round(step)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _starts_paragraph(current: _Paragraph, line: Line, page: int, leading: dict[int, int]) -> bool:
    last = current.lines[-1]
    step = line.baseline - last.baseline
    is_below = page == current.page and step > 0
    is_next = is_below and step < 1.25 * leading.get(_size(line), 1.3 * line.size)
    goes_on = current.is_unfinished and line.text[0].islower()
    change = abs(line.size - last.size) / line.size
    if change > 0.07:
        # The sizes in an OCR layer are estimates, so a full line may still run on.
        is_full = abs(last.right - line.right) < 2 * line.size
        runs_on = goes_on or (current.is_unfinished and is_full and change < 0.25)
        return not (is_next and runs_on and (line.font == last.font or len(current.lines) > 1))
    if goes_on:
        return False
    if not is_below:
        return not current.is_unfinished or bool(_CAPTION.match(line.text))
    if not is_next:
        return True
    if current.is_unfinished:
        is_short = last.right < line.right - 4 * line.size
        return len(current.lines) == 1 and is_short and last.font != line.font  # A heading.
    return line.left > last.left + 0.7 * line.size and len(current.lines) > 1
