"""The order in which a page's lines are read.

Typesetters nearly always draw in that order, and they know of figures and boxes that positions
don't show. So the drawing order stands unless it goes against the columns.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import pairwise
from statistics import median

from spacy_admul.reading.pdf.pages import Line

# Lines without two words in a row are cells, labels and parts of formulas.
_PROSE = re.compile(r"[^\W\d]{2},? [^\W\d]{2}")
_MOST_COLUMNS = 8


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Also joins the parts of a line that a wide space divided."""
    joined: list[Line] = []
    for line in _ordered(lines, _MOST_COLUMNS):
        last = joined[-1] if joined else None
        if last and last.is_level_with(line) and last.left < line.left and len(last.text) < 2000:
            last.extend(line)
        else:
            joined.append(line)
    return joined


def _ordered(lines: list[Line], most_columns: int) -> list[Line]:
    prose = [line for line in lines if len(line.text) >= 12 and _PROSE.search(line.text)]
    gutter = _gutter(prose) if most_columns > 1 else None
    if gutter is None or not _is_out_of_order(prose, gutter):
        return lines
    # Lines that cross the gutter, such as a title, divide the page into bands.
    across = sorted((x for x in lines if x.left < gutter < x.right), key=lambda x: x.baseline)
    heights = [line.baseline for line in across]
    bands: list[tuple[list[Line], ...]] = [([], [], []) for _ in range(len(across) + 1)]
    for line in lines:
        band = bisect_left(heights, line.baseline - line.size / 2)
        in_line = band < len(across) and across[band].is_level_with(line)
        bands[band][2 if in_line else line.left >= gutter].append(line)
    return [
        line
        for left, right, below in bands
        for line in _ordered(left, most_columns // 2) + _ordered(right, most_columns // 2) + below
    ]


def _gutter(lines: list[Line]) -> float | None:
    """The place with the most lines on its emptier side, and the fewest across it."""
    lefts, rights = sorted(line.left for line in lines), sorted(line.right for line in lines)

    def sides(x: float) -> tuple[int, int]:
        counts = bisect_right(rights, x), len(lefts) - bisect_left(lefts, x)
        return min(counts), sum(counts)

    best = max((left - 1 for left in lefts), key=sides, default=None)
    return best if best is not None and sides(best)[0] >= 2 else None


def _is_out_of_order(lines: list[Line], gutter: float) -> bool:
    beside = [line for line in lines if not line.left < gutter < line.right]
    left = [n for n, line in enumerate(beside) if line.left < gutter]
    right = [n for n, line in enumerate(beside) if line.left >= gutter]
    letters = (letter for line in beside for letter in line.text[:5])
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in letters):
        return False
    crossings = sum(
        a.left < gutter <= b.left and abs(a.baseline - b.baseline) < 1.2 * a.size
        for a, b in pairwise(beside)
    )
    row_by_row = crossings >= max(2, 0.5 * min(len(left), len(right)))
    right_first = median(right) < median(left) and (
        max(beside[n].baseline for n in right) > min(beside[n].baseline for n in left)
    )
    return row_by_row or right_first
