"""Reading an edited concordance."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_admul.analysis.question import DOMAIN_COLUMN, Options
from spacy_admul.errors import AdmulError
from spacy_admul.tables.table import find_column, read_table
from spacy_admul.tables.writing import unguard

_KEYS = ("id", "start", "end")
_EDITS = ("keep", DOMAIN_COLUMN)
_HINTS = ("word", "left_context", "right_context", "lemma", "pos", "marked", "vivid")
_ANSWERS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "no", "n"), False),
    "": None,
}
_OFFSET = re.compile(r"(\d{1,9})(?:[.,]0+)?")


class Correction(NamedTuple):
    line: int
    id: str
    start: int
    end: int
    keep: bool | None
    domain: str
    word: str
    left_context: str
    right_context: str
    lemma: str
    pos: str
    was_counted: bool
    """Whether the row was a mark of the concordance, so that a 1 only confirms it."""


def read_corrections(options: Options) -> Iterator[Correction]:
    """The rows with a `keep` or a domain."""
    path = options.corrections
    assert path
    table = read_table(path, (*_KEYS, *_EDITS), decoding=options.decoding, sheet=options.sheet)
    columns = [
        find_column(table.header, [name], name=str(path), role=name, required=name in _KEYS)
        for name in (*_KEYS, *_EDITS, *_HINTS)
    ]
    if columns[3:5] == [None, None]:
        raise AdmulError(
            f"{path} has no corrections. Add a column 'keep', with 0 to reject a mark and 1 to add "
            f"one, or a column '{DOMAIN_COLUMN}'."
        )
    for row in table.rows:
        id_, start, end, keep, domain, *hints, marked, vivid = (
            "" if at is None else row.cells[at].strip() for at in columns
        )
        if not keep and not domain:
            continue
        if keep.lower() not in _ANSWERS:
            raise AdmulError(f"{path}, row {row.line}: keep is 1, 0 or blank, not {keep!r}.")
        offsets = _OFFSET.fullmatch(start), _OFFSET.fullmatch(end)
        if not (offsets[0] and offsets[1]):
            raise AdmulError(
                f"{path}, row {row.line}: start and end are whole numbers, as in the concordance, "
                f"not {start!r} and {end!r}."
            )
        word, left, right, lemma, pos = hints
        yield Correction(
            row.line,
            unguard(id_),
            int(offsets[0][1]),
            int(offsets[1][1]),
            _ANSWERS[keep.lower()],
            domain,
            unguard(word),
            left,
            right,
            lemma,
            pos.upper(),
            was_counted=bool(_ANSWERS.get(marked.lower()) if marked else vivid),
        )
