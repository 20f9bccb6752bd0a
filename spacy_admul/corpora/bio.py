"""BIO columns: a token a line with its tag last, and an empty line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy_admul.annotations import Sentence
from spacy_admul.formats.labels import LABELS, parse_label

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
    meta: dict[str, str] = {}
    may_be_header = True
    for _, block in groupby(enumerate(lines, 1), key=lambda item: not item[1].strip()):
        words, labels = [], []
        for number, line in block:
            if document := _NEW_DOCUMENT.match(line):
                meta = {"doc": (document[1] or f"{name}:{number}").strip()}
            elif line.strip() and not _is_comment(line):
                if not (may_be_header and _HEADER.fullmatch(line.strip())):
                    word, *others = line.split("\t") if "\t" in line else line.split()
                    words.append(word.strip())
                    tag = others[-1] if others else ""
                    labels.append(parse_label(tag.strip(), f"{name}, line {number}"))
                may_be_header = False
        if words:
            yield Sentence(words, labels, meta=dict(meta))


def _is_comment(line: str) -> bool:
    """A "#" with a tag after it is a token."""
    return line.startswith("# ") and "\t" not in line and not _TAG.fullmatch(line.split()[-1])
