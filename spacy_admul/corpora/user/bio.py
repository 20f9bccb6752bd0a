"""BIO columns: a token a line with its tag last, and an empty line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy_admul.coding.further_codes import CODED_OUTPUTS
from spacy_admul.coding.labels import LABELS, parse_label
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.tables.header import extent, has_name

_TAG = re.compile(r"O|[BI](?:-\S+)?")
_NEW_DOCUMENT = re.compile(r"-DOCSTART-|# newdoc(?: id = (.+))?")
_HEADER = re.compile(r"(?:word|token)s?\s.*(?:label|tag)s?", re.IGNORECASE)


def looks_like_bio(lines: Sequence[str]) -> bool:
    """Whether most lines with several fields end in a BIO tag, or are a token and its label."""
    rows = [fields for line in lines if not _is_comment(line) and len(fields := line.split()) > 1]
    n_tagged = sum(
        bool(_TAG.fullmatch(fields[-1])) or (len(fields) == 2 and fields[1].casefold() in LABELS)
        for fields in rows
    )
    return n_tagged > len(rows) / 2


def read_bio(lines: Sequence[str], name: str) -> Iterator[Sentence]:
    """The token is the first column. A line with no tag is an unlabelled token."""
    titles = next((line.split() for line in lines if line.strip() and not _is_comment(line)), [])
    if has_name(titles, ["label", "tag"]) and has_name(titles, [x.column for x in CODED_OUTPUTS]):
        raise AdmulError(
            f"{name}: BIO columns hold only the label. To give vividness or domains, save it as a "
            "table with the columns sentence_id, word and label beside them."
        )
    rows = _token_rows(lines)
    tag_column = max([2, *map(extent, rows.values())]) - 1
    meta: dict[str, str] = {}
    for _, block in groupby(enumerate(lines, 1), key=lambda item: not item[1].strip()):
        words, labels = [], []
        for number, line in block:
            if document := _NEW_DOCUMENT.match(line):
                meta = {"doc": (document[1] or f"{name}:{number}").strip()}
            elif cells := rows.get(number):
                place = f"{name}, line {number}"
                label = parse_label("".join(cells[tag_column : tag_column + 1]), place)
                if word := cells[0].strip():
                    words.append(word)
                    labels.append(label)
                # Tokenizers leave tokens of white space, which say nothing unless they are marked.
                elif label or extent(cells[:tag_column]):
                    raise AdmulError(f"{place}: the first column, for the token, is empty.")
        if words:
            yield Sentence(words, labels, meta=dict(meta))


def _token_rows(lines: Sequence[str]) -> dict[int, list[str]]:
    """The cells of each line that holds a token, by line number."""
    rows = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip() and not _is_comment(line) and not _NEW_DOCUMENT.match(line)
    ]
    if rows and _HEADER.fullmatch(rows[0][1].strip()):
        del rows[0]
    return {number: line.split("\t") if "\t" in line else line.split() for number, line in rows}


def _is_comment(line: str) -> bool:
    """A "#" with a tag after it is a token."""
    return line.startswith("# ") and "\t" not in line and not _TAG.fullmatch(line.split()[-1])
