"""A list of idioms: a table with a column "Idiom", such as SLIDE, or one idiom a line."""

import os
from pathlib import Path

from spacy_admul.errors import AdmulError
from spacy_admul.files.decoding import BAD_BYTE, UTF8
from spacy_admul.places import LOCAL_COPIES, cache_folder
from spacy_admul.tables.delimited import read_rows
from spacy_admul.tables.header import SAMPLE_ROWS, column_key, find_header, has_name

_COLUMN_NAMES = ("idiom", "idioms")
_SLIDE = Path("slide", "slide.tsv")
# SLIDE has one row that another was pasted into.
_REPAIRS = {"up andfly-by-night down": "up and down"}


def find_slide() -> Path:
    copies = Path(os.environ.get(LOCAL_COPIES) or os.devnull)
    for path in (folder / _SLIDE for folder in (cache_folder() / "assets", Path("assets"), copies)):
        if path.is_file():
            return path
    raise AdmulError(
        "The default list of idioms, SLIDE, hasn't been fetched. Run `spacy-admul fetch idioms`, "
        "or give admul_idioms a `lexicon` of your own."
    )


def read_lexicon(path: Path) -> list[str]:
    try:
        with path.open("rb") as stream:
            lines = list(UTF8.lines(stream, str(path)))
    except OSError as error:
        raise AdmulError(f"Can't read the lexicon {path}: {error.strerror}.") from error
    for number, line in enumerate(lines, 1):
        if BAD_BYTE in line:
            raise AdmulError(f"{path}, line {number}: not valid UTF-8. Save the lexicon as UTF-8.")
    entries = _idiom_column(path)
    if entries is None:
        entries = [line.strip().partition("\t")[0] for line in lines]
    idioms = [" ".join(entry.split()) for entry in entries if entry.strip()]
    if not idioms:
        raise AdmulError(f"The lexicon {path} has no idioms.")
    return list(dict.fromkeys(_REPAIRS.get(idiom, idiom) for idiom in idioms))


def _idiom_column(path: Path) -> list[str] | None:
    with path.open("rb") as stream:
        rows = list(read_rows(stream, str(path), "\t", _COLUMN_NAMES, UTF8))
    header = find_header([row.cells for row in rows[:SAMPLE_ROWS]], _COLUMN_NAMES)
    if header is None or not has_name(rows[header].cells, _COLUMN_NAMES):
        return None
    column = next(
        i for i, cell in enumerate(rows[header].cells) if column_key(cell) in _COLUMN_NAMES
    )
    for row in rows[header:]:
        if row.problem:
            raise AdmulError(row.problem)
    return [row.cells[column] for row in rows[header + 1 :] if column < len(row.cells)]
