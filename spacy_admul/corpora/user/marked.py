"""Text with `M_` before each metaphor: one sentence a line, with spaces between its tokens."""

import re

# Not str.split: VUA's doubly encoded quotation marks contain characters that count as white space.
_TOKEN = re.compile(r"[^ \t\r\n]+")
_MARK = re.compile(r"^(\W*)(?:M_)+(?=.)")


def parse_marked(line: str) -> tuple[list[str], list[int | None]]:
    """The line's tokens without their marks, and 1 or 0 for each."""
    unmarked = [_MARK.subn(r"\1", token) for token in _TOKEN.findall(line)]
    return [word for word, _ in unmarked], [n_marks for _, n_marks in unmarked]
