"""The columns of a coding sheet: its own, each coder's, and those that came with the corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spacy_admul.coding.further_codes import CODED_OUTPUTS
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.tables.header import Row, column_key
from spacy_admul.tables.table import find_column

OWN_COLUMNS = ("sentence_no", "word_no", "word", "context", "id")
LABEL = "label"
CHECKED = "row_checked"
_LABEL_STEMS = (LABEL, "coder")
_STEMS = (*_LABEL_STEMS, CHECKED, *(output.column for output in CODED_OUTPUTS))
# A stem, and then the coder's name or number, if any.
_CODERS_COLUMN = re.compile(rf"({'|'.join(_STEMS)})(?:_|(?=\d)|$)(.*)")


@dataclass
class Coder:
    title: str
    """Of the label column."""
    name: str
    label: int
    others: dict[str, int] = field(default_factory=dict)
    """The coder's other columns, by stem."""


def clashes(name: str) -> bool:
    """Whether a corpus's column would be taken for one of the sheet's."""
    key = column_key(name)
    return key in (*OWN_COLUMNS, "doc") or bool(_CODERS_COLUMN.fullmatch(key))


def own_columns(header: Sequence[str], path: Path) -> list[int]:
    found = (find_column(header, [name], name=str(path), role=name) for name in OWN_COLUMNS)
    return [column for column in found if column is not None]


def find_coders(header: Sequence[str], rows: Sequence[Row], path: Path) -> list[Coder]:
    own = own_columns(header, path)
    matches = {i: m for i, c in enumerate(header) if (m := _CODERS_COLUMN.fullmatch(column_key(c)))}
    coders = [Coder(header[i], m[2], i) for i, m in matches.items() if m[1] in _LABEL_STEMS]
    unclaimed = []
    for i, match in matches.items():
        stem, name = match.groups()
        if stem in _LABEL_STEMS or (stem != CHECKED and _describes_texts(i, own, rows)):
            continue
        owners = [coder for coder in coders if coder.name == name]
        # One column may confirm every coder's labels, but it can't be every coder's judgement.
        if not (owners or name) and (stem == CHECKED or len(coders) == 1):
            owners = coders
        for coder in owners:
            coder.others.setdefault(stem, i)
        if not owners:
            unclaimed.append((stem, header[i]))
    for stem, title in unclaimed:
        if stem == CHECKED and any(CHECKED not in coder.others for coder in coders):
            raise AdmulError(
                f"{path}: no label column goes with {title!r}, so it isn't clear whose labels it "
                f"confirms. End both in the coder's name, as in {LABEL}_a and {CHECKED}_a."
            )
        note("column", "left out, since no label column ends in its name", f"{path}, {title!r}")
    return coders


def _describes_texts(column: int, own: Sequence[int], rows: Sequence[Row]) -> bool:
    """In format 1, a corpus's column "vivid" kept its name. It follows `id`, and is the same on all
    the rows of a sentence, which tells it from one that a coder has added there.
    """
    number, *_, doc_id = own
    values = {(row.cells[number], row.cells[column]) for row in rows}
    return column > doc_id and len(values) == len({row.cells[number] for row in rows})
