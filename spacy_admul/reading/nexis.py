"""The articles in an export from Nexis Uni.

A file may open with a list of its contents. Then each article has its headline, source, date and
copyright, fields such as "Length: 512 words", the label "Body", its text, perhaps the sections
"Graphic" and "Classification", "Load-Date: …" and "End of Document".
"""

import datetime
import re
from contextlib import suppress

from spacy_admul.files.account import note

_END = "End of Document"
_SECTIONS = ("Graphic", "Classification")
_FIELD = re.compile(r"(Section|Length|Byline|Dateline|Highlight|Load-Date): ")
_COLUMNS = ("headline", "source", "date", "section", "byline")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(r"(?:\w{6,9},? )?(?:(\d\d?)\.? )?([^\W\d]{3,9})\.?,? (?:(\d\d?), ?)?(\d{4})\b")
# The last lines of an entry in the list of contents, and the list's first lines.
_CONTENTS = re.compile(
    r"(?:Client/Matter|Search Terms|Search Type|Narrowed by|Job Number|Date and Time):|Content Type"
    r"|Documents? \(\d+\)$"
)


def split_articles(paragraphs: list[str], name: str) -> list[tuple[str, dict[str, str]]]:
    """Each text with its columns, or nothing if this is another kind of document."""
    lines = [" ".join(paragraph.split()) for paragraph in paragraphs]
    ends = [number for number, line in enumerate(lines) if line == _END]
    if not (ends and "Body" in lines and (len(ends) > 1 or any(map(_FIELD.match, lines)))):
        return []
    if ends[-1] < len(lines) - 1:
        ends.append(len(lines))
    articles = []
    for before, end in zip([-1, *ends], ends, strict=False):
        article = lines[before + 1 : end]
        if "Body" in article:
            start = article.index("Body")
            columns = _columns(article[:start], is_first=before < 0)
            articles.append((_body(article[start + 1 :]), columns))
        elif article:
            # Legal documents have other labels, and a photograph has no body.
            place = f"{name}, article {len(articles) + 1}"
            note("Nexis article", 'read whole, for having no label "Body"', place)
            articles.append(("\n\n".join(article), _columns(article, is_first=before < 0)))
    return articles


def _body(lines: list[str]) -> str:
    ends = (n for n, x in enumerate(lines) if x in _SECTIONS or x.startswith("Load-Date:"))
    return "\n\n".join(lines[: next(ends, None)])


def _columns(head: list[str], *, is_first: bool) -> dict[str, str]:
    columns = dict.fromkeys(_COLUMNS, "")
    contents = [n for n, line in enumerate(head) if is_first and _CONTENTS.match(line)]
    head = head[contents[-1] + 1 :] if contents else head
    for line in head:
        if (field := _FIELD.match(line)) and field[1].lower() in columns:
            columns[field[1].lower()] = line[field.end() :]
    ends = (n for n, x in enumerate(head) if n and (_FIELD.match(x) or x.startswith("Copyright")))
    head = head[: next(ends, None)]
    # A headline may begin like a date, and the list of contents ends in its filters.
    dated = [n for n, line in enumerate(head) if n and _DATE.match(line)]
    if dated:
        at = dated[-1]
        columns["date"] = _date(head[at])
        head = head[max(0, at - 2) if contents else 0 : at]
    elif len(head) > 2 and not contents:
        columns["date"], head = head[2], head[:2]
    if len(head) > 1:
        columns["source"] = head.pop()
    columns["headline"] = " ".join(head)
    return columns


def _date(line: str) -> str:
    """The weekday, time and edition that follow it would spoil grouping."""
    match = _DATE.match(line)
    assert match is not None
    with suppress(ValueError, TypeError):
        month = _MONTHS.index(match[2][:3].lower()) + 1
        return datetime.date(int(match[4]), month, int(match[1] or match[3])).isoformat()
    return match[0]
