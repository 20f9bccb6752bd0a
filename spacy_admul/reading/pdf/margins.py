"""Running heads and feet, page numbers and line numbers, which are told by their repeating."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median_low

from spacy_admul.reading.pdf.pages import Line

_MOST_ROWS = 4
_PAGE_NUMBER = re.compile(
    r"\W{0,3}(?:(?i:page|p\.) ?)?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,5})?[^\w.]{0,3}"
)
_NOT_LETTERS = re.compile(r"[\W\d]+")
_NUMBER = re.compile(r"\d{1,5}")
_SLOT_POINTS = 3


@dataclass
class _Row:
    """All that stands at one height, near the top or the foot of a page."""

    lines: list[Line]
    page: int
    is_set_off: bool = False
    """Whether a gap parts it from the rest of the page."""
    is_margin: bool = False

    def __post_init__(self) -> None:
        self.lines.sort(key=lambda line: line.left)
        self.text = " ".join(line.text for line in self.lines)
        self.wording = _NOT_LETTERS.sub("", self.text.casefold())
        longest = max(self.lines, key=lambda line: len(line.text))
        self.baseline, self.size = longest.baseline, longest.size
        self.slot = round(self.baseline / _SLOT_POINTS)

    def page_offsets(self) -> set[int]:
        """How far a number that stands alone at either end is from the page's index."""
        ends = self.lines[:1]
        if len(self.lines) > 1:
            first, second, before, last = *self.lines[:2], *self.lines[-2:]
            ends = [first] * (second.left - first.right > 2 * self.size)
            ends += [last] * (last.left - before.right > 2 * self.size)
        return {int(line.text) - self.page for line in ends if _NUMBER.fullmatch(line.text)}


def clear_margins(pages: list[list[Line]]) -> list[list[Line]]:
    pages = [_without_line_numbers(lines) for lines in pages]
    rows = [_rows(lines, number) for number, lines in enumerate(pages)]
    steps = [b.baseline - a.baseline for page in rows for a, b in pairwise(page)]
    leading = median_low(steps) if len(steps) > 2 * len(pages) else 0
    edges = [_edge(page[::way], leading) for page in rows for way in (1, -1) if page]
    _mark_repeats(edges)
    _mark_numbered(edges)
    _mark_by_place(edges)
    gone = {id(line) for edge in edges for row in edge if row.is_margin for line in row.lines}
    return [[line for line in lines if id(line) not in gone] for lines in pages]


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    words = [line for line in lines if not line.text.isdecimal()]
    if not words:
        return lines
    left, right = min(line.left for line in words), max(line.right for line in words)
    inside = [line for line in lines if line.right >= left and line.left <= right]
    return inside if len(lines) - len(inside) >= 5 else lines


def _rows(lines: list[Line], page: int) -> list[_Row]:
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if groups and groups[-1][0].is_level_with(line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_Row(group, page) for group in groups]


def _edge(rows: list[_Row], leading: float) -> list[_Row]:
    """The outermost rows, from the outside in, and one more that can't be in the margin."""
    edge = [_Row(row.lines, row.page) for row in rows[: _MOST_ROWS + 1]]
    for row, inner in pairwise(edge):
        usual = max(1.2 * row.size, min(leading, 2.4 * row.size))
        row.is_set_off = abs(inner.baseline - row.baseline) > 1.4 * usual
    return edge


def _mark_repeats(edges: list[list[_Row]]) -> None:
    pages: dict[tuple[str, int], set[int]] = defaultdict(set)
    for edge in edges:
        for row in edge:
            for slot in (row.slot - 1, row.slot, row.slot + 1):
                pages[row.wording, slot].add(row.page)

    def repeats(row: _Row) -> bool:
        # Left and right pages take turns, and a chapter's heads are on its own pages only.
        seen = pages[row.wording, row.slot]
        return any(row.page + step in seen for step in (-2, -1, 1, 2))

    def heads(edge: list[_Row]) -> Iterator[_Row]:
        run = list(takewhile(repeats, edge))
        ends = [n for n, row in enumerate(run[:_MOST_ROWS], 1) if row.is_set_off]
        if ends:
            yield from run[: ends[0] if len(run) == len(edge) else ends[-1]]
        elif len(run) < len(edge):
            # With no gap to go by, a sentence that happens to repeat is still prose.
            yield from takewhile(lambda row: row.text[-1] not in '.?!,;:-"”', run)

    known = {(row.wording, row.slot) for edge in edges for row in heads(edge)}
    for edge in edges:
        for row in takewhile(lambda row: (row.wording, row.slot) in known, edge):
            row.is_margin = True


def _mark_numbered(edges: list[list[_Row]]) -> None:
    """In a short article each head may stand only once, but its number goes with the pages."""
    outermost = [next((row for row in edge if not row.is_margin), edge[0]) for edge in edges]
    offsets = {(offset, edge[0].page) for edge in edges for offset in edge[0].page_offsets()}
    n_pages = Counter(offset for offset, _ in offsets)
    for edge, row in zip(edges, outermost, strict=True):
        if row.is_set_off and _PAGE_NUMBER.fullmatch(row.text):
            row.is_margin = True
        if edge[0].is_set_off and any(n_pages[n] > 1 or n == 1 for n in edge[0].page_offsets()):
            edge[0].is_margin = True


def _mark_by_place(edges: list[list[_Row]]) -> None:
    """A head that names its section may stand once, where other pages have their heads."""
    votes: Counter[tuple[int, int]] = Counter()
    for edge in edges:
        for row in edge:
            votes[row.slot, round(row.size)] += 2 if row.is_margin else -1
    for first, *_ in edges:
        if first.is_set_off and votes[first.slot, round(first.size)] > 0:
            first.is_margin = True
