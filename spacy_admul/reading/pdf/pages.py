"""What PDFium finds on each page: stretches of text with their places, in the order of drawing."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits

# PDFium gives a hyphen that ends a line as \x02, with no line break after it.
_WORD = re.compile("[^ \t\r\n\xa0\x02\ufffe]+[\x02\ufffe]?")
_SPELLED_OUT = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
    # TeX's bitmap fonts have no Unicode names, and keep their ligatures here.
    | dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
    | dict.fromkeys("\x02\ufffe\u2010", "-")
)
_NOTE_MARK = re.compile(r"(?<=[^\W\d_]{3})[.,;:)”’\"]{0,3}(\d[\d,–-]{0,20})(?<=\d)[.,;:]?$")
# In font sizes. The narrowest gutters between columns are about 1, and a space is about 0.3.
_WIDEST_SPACE = 0.85
_MANY_DRAWINGS = 200


@dataclass(slots=True)
class Line:
    """Words on one baseline with no wide gap between them. Distances are in points."""

    text: str
    left: float
    right: float
    baseline: float
    """Measured downwards."""
    size: float
    font: bytes

    def is_level_with(self, other: Line) -> bool:
        return abs(self.baseline - other.baseline) < 0.55 * max(self.size, other.size)

    def extend(self, other: Line, space: str = " ") -> None:
        # Not a raised mark or an initial capital, but most of the text says where the line is.
        if len(other.text) > len(self.text):
            self.baseline, self.size = other.baseline, other.size
        self.text += space + other.text
        self.right = max(self.right, other.right)


class Page(NamedTuple):
    lines: list[Line]
    n_turned: int
    """Lines that run across the others, as stamps and watermarks do. They aren't in `lines`."""
    is_picture: bool


def read_pages(data: bytes, name: str) -> list[Page]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise AdmulError(
                f"{name} is locked with a password. Open it, and save a copy without one."
            ) from None
        raise
    pages, n_characters = [], 0
    with closing(document):
        for page in document:
            with closing(page), closing(page.get_textpage()) as text:
                n_characters += text.count_chars()
                limits.check_row_size(n_characters, name)
                pages.append(_read_page(page, text))
    # A stamp is on other pages too. A picture's own few lines are what OCR found in it.
    n_pages = Counter(wording for page in pages for wording in _wordings(page))
    return [
        page._replace(is_picture=page.is_picture and all(n_pages[x] > 1 for x in _wordings(page)))
        for page in pages
    ]


def _wordings(page: Page) -> set[str]:
    return {"".join(filter(str.isalpha, line.text)) for line in page.lines if len(line.text) > 5}


def _read_page(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> Page:
    by_angle: dict[int, list[Line]] = {}
    amounts: Counter[int] = Counter()
    for angle, word in _words(text):
        lines = by_angle.setdefault(angle, [])
        amounts[angle] += len(word.text)
        last = lines[-1] if lines else None
        # No real line is this long, and extending one without end would take quadratic time.
        if last and last.is_level_with(word) and len(last.text) < 2000:
            gap = (word.left - last.right) / max(last.size, word.size)
            if -1 < gap < _WIDEST_SPACE:
                last.extend(word)
                continue
        lines.append(word)
    lines = by_angle.pop(amounts.most_common(1)[0][0]) if amounts else []
    return Page(lines, sum(map(len, by_angle.values())), _is_picture(page, lines))


def _words(text: pypdfium2.PdfTextPage) -> Iterator[tuple[int, Line]]:
    """Each with its direction in degrees, and placed as if the page were turned to read it."""
    handle = text.raw
    # One by one, since the indices of PDFium's whole text can differ from those of its boxes.
    codes = (pdfium.FPDFText_GetUnicode(handle, i) for i in range(text.count_chars()))
    characters = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
    matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)

    def origin(index: int, cos: float, sin: float) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        return x.value * cos + y.value * sin, x.value * sin - y.value * cos

    for match in _WORD.finditer(characters):
        word, first = match[0], match.start()
        pdfium.FPDFText_GetMatrix(handle, first, matrix)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        left, baseline = origin(first, cos, sin)
        pdfium.FPDFText_GetLooseCharBox(handle, match.end() - 1, box)
        right = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
        size = pdfium.FPDFText_GetFontSize(handle, first) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # Bitmap fonts are scaled in their own way.
            size = 10
        mark = _NOTE_MARK.search(word)
        if mark and origin(first + mark.start(1), cos, sin)[1] < baseline - 0.2 * size:
            word = word[: mark.start(1)] + word[mark.end(1) :]
        pdfium.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        # Characters past U+FFFF come as two halves.
        word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        yield angle, Line(word.translate(_SPELLED_OUT), left, right, baseline, size, font.value)


def _is_picture(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    """A scan, even with a library's stamp in its margin, or letters drawn as outlines."""
    left, bottom, right, top = page.get_bbox()
    margin = 0.1 * (top - bottom)
    if len(lines) > 8 or any(bottom + margin < -line.baseline < top - margin for line in lines):
        return False
    objects = list(page.get_objects())
    images = [item for item in objects if item.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    if not lines:
        return bool(images) or len(objects) > _MANY_DRAWINGS
    area = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in (i.get_bounds() for i in images))
    return area > 0.5 * (right - left) * (top - bottom)
