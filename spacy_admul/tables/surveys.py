"""The further header rows of survey exports, which would pass for answers.

Under its header, Qualtrics writes the questions' wording, and in CSV and TSV a row of import ids.
SurveyMonkey writes a row that names each question's parts.
"""

import re
from collections.abc import Sequence

_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']\s*:""")
_QUALTRICS_COLUMNS = {"responseid", "startdate", "enddate", "recordeddate", "ipaddress"}
_LEGACY_TITLE = re.compile(r"v\d+")
_RESPONSE_ID = re.compile(r"R_\w+")


def extra_header_rows(rows: Sequence[Sequence[str]], header: int) -> list[int]:
    """The indexes of the rows that belong to the header at `header`."""
    below = [i for i in range(header + 1, len(rows)) if "".join(rows[i]).strip()][:2]
    for n, i in enumerate(below, 1):
        if any(map(_IMPORT_ID.match, rows[i])):
            return below[:n]
    if below and _describes(rows[header], rows[below[0]], rows[below[-1]]):
        return below[:1]
    return []


def _describes(titles: Sequence[str], cells: Sequence[str], next_cells: Sequence[str]) -> bool:
    for title, cell in zip(map(_squeezed, titles), cells, strict=False):
        label = _squeezed(cell)
        if label in _QUALTRICS_COLUMNS and (title == label or _LEGACY_TITLE.fullmatch(title)):
            return True
        # In an account of another language, the label is translated.
        is_label = title == "responseid" and label.isalpha() and "_" not in cell
        if is_label and any(map(_RESPONSE_ID.fullmatch, next_cells)):
            return True
        if title == "respondentid" and not label and "Open-Ended Response" in cells:
            return True
    return False


def _squeezed(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.casefold()))
