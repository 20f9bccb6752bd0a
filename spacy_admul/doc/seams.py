"""Where spaCy's rules go wrong in real text: markup, citations, and words with no space between.

Each search for a closing mark is bounded, or stops at the next opening one, so time is linear.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_admul.doc.abbreviations import is_abbreviation
from spacy_admul.doc.markup import GAP, PARAGRAPH_END
from spacy_admul.doc.sentence_ends import STOPS


class Seam(NamedTuple):
    """No token crosses `start` or `end`. What lies between them is one token."""

    start: int
    end: int
    norm: str = ""


_LETTER = r"[^\W\d_¹²³⁰⁴-⁹]"
_SYMBOL = r"(?:[^\w\s]|_)"
_BLOCKS = "p|div|h[1-6]|li|[uod]l|d[td]|t[rdh]|table|blockquote|pre|hr|section|article|title"
_INLINE = """a|b|i|u|s|q|br|em|strong|span|font|su[bp]|small|big|mark|del|ins|strike|cite|code|abbr
    |center|html|head|body|tbody|thead|figure|figcaption|wbr|nobr|tt|\\w+:\\w+"""
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
# A name in angle brackets is a tag only if HTML has it: "<sighs>" and "x <y and z> 1" are text.
_TAG = rf"""(?:
    <!--(?:(?!<!--)[\s\S])*?--> | <!doctype[^<>]*>
    | <(?P<code>script|style|code)\b(?:(?!<(?P=code))[\s\S])*?</(?P=code)>
    | <sup>[\d,\[\]–-]+</sup>
    | <(?:{_BLOCKS}|{_INLINE})\s*> | </[a-z][\w:-]*\s*> | <[a-z][\w:-]*\s*/>
    | <[a-z][\w:-]*(?:\s+[\w-]+){{0,3}}{_ATTRIBUTE}[^<>]*>
)"""
_ENDS_PARAGRAPH = re.compile(rf"</?(?:{_BLOCKS})\b|<br\b[^<]*<br\b|```", re.IGNORECASE)
_LINK_TARGET = r"""\]\((?:data:[\w/+;,=]+|[^\s()]{1,2000}(?:\([^\s()]{0,200}\)[^\s()]{0,200})?)
    (?:[ ]"[^"\n]*")?\)"""
_NUMBERS = r"\d{1,3}(?:[,;–-][ ]?\d{1,3}){0,20}"
_CITATION = rf"""(?:\[(?:\^?{_NUMBERS}|citation[ ]needed|note[ ]\d+)\] | (?<=[.,;])\[[a-z]\]
    | (?<={_LETTER}[.!?])\({_NUMBERS}\))"""
_ENDINGS = """(?:com|org|net|edu|gov|mil|int|info|biz|io|ai|co|ly|tv|fm|uk|eu|ca|au|nz|ie|fr|nl|ru
    |cn|jp|pdf|docx?|xlsx?|pptx?|txt|csv|json|xml|html?|php|aspx?|js|py|exe|zip
    |jpe?g|png|gif|mp[34]|vcf)"""
_PARTING = r"""[,;!?()\[\]{}"“”„«»‒—―•|]|--"""
_PUNCTUATION = r"""[.:,;!?()\[\]{}"“”„«»'‘’‒—―–•|…*%-]"""

_SEAM = re.compile(
    rf"""(?=[^\w\s]|[_hw¹²³⁰⁴-⁹])(?:
    (?P<link>(?:https?://|(?<![\w.])www\.)[^\s<>"“”—\[\]]*)
    | (?P<address>(?<=\w)(?:@\w|\.{_ENDINGS}\b|\.[a-z]{{2}}/)[\w./?=&%#+~:-]*)
    | (?P<markup>
        {_TAG}(?:\s*<br\s*/?>)*
        | (?<![^\n])```[^`]*``` | (?<![^\n])(?:\#{{1,6}}|>+)(?=[ ])
        | !\[[^\[\]]*{_LINK_TARGET} | \[(?=[^\[\]]+\]\([^\s()]) | {_LINK_TARGET}
        | {_CITATION}
        | (?:(?<={_LETTER}{{3}})|(?<=[.,;:!?"”’]))[¹²³⁰⁴-⁹]+(?:[,˒⁻–][¹²³⁰⁴-⁹]+)*
        | \u200b+ | (?<=[.!?])(?:\\r|\\n)+
    )
    | (?P<run>{_SYMBOL}{{3}}(?P<excess>(?:(?![<\[]\w|</){_SYMBOL}){{37,}}))
    | (?<![\w*`])(?P<emphasis>\*{{1,3}}|_{{1,3}}|~~|`)(?!\s|(?P=emphasis))
        (?=[^\n]{{1,300}}?(?<!\s)(?P<closer>(?P=emphasis))(?![^\W_]|(?P=emphasis)))
    | (?:(?<={_LETTER}{{2}})|(?<=\)))[.,;!?]["”’)]?(?P<note>{_NUMBERS})(?!\S)
    | (?P<alone>(?<=\s)-(?={_LETTER}{{2}}) | (?<={_LETTER}{{2}})-(?=[ ]) | [{STOPS}¿¡،؛՝፡፣፤])
    | (?:(?<=\w\w)|(?<=\.\w))(?P<stop>\.)(?={_LETTER}{{2}}|[ai]\b(?!\.))
        (?![\w.-]{{0,60}}(?:@|\.{_ENDINGS}\b|\.[a-z]{{2}}/))
    | (?<=[^\W_])(?!\(e?s\)|\(\w\))
        (?P<between>(?:(?!{_LINK_TARGET}|{_CITATION}){_PUNCTUATION}){{1,8}})(?=[@\#$£€]?[^\W_])
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_PARTS_WORDS = re.compile(rf"{_PARTING}|[.:][^.]|[^.][.:]|[–-]['‘]|['’][–-]")
_LAST_WORD = re.compile(r"\w+$")
_LOWER_CASE_NEXT = re.compile(r" [a-z]")


def find_seams(text: str) -> list[Seam]:
    """In order, and without overlaps."""
    seams: list[Seam] = []
    for seam in sorted(seam for match in _SEAM.finditer(text) for seam in _seams(match, text)):
        if not seams or seam.start >= seams[-1].end:
            seams.append(seam)
    return seams


def _seams(match: re.Match[str], text: str) -> Iterator[Seam]:
    start, end = match.span()
    if match["link"]:
        if start and not text[start - 1].isspace():
            yield Seam(start, start)
    elif match["markup"]:
        yield Seam(start, end, PARAGRAPH_END if _ENDS_PARAGRAPH.match(match[0]) else GAP)
    elif match["run"]:
        yield Seam(*match.span("excess"), GAP)
    elif match["emphasis"]:
        yield Seam(start, end, GAP)
        yield Seam(*match.span("closer"), GAP)
    elif match["note"]:
        at = match.start("note")
        yield Seam(at, end, GAP) if _is_note(match, text) else Seam(at, at)
    elif match["alone"]:
        yield Seam(start, end)
    elif match["stop"]:
        yield Seam(end, end)
    elif match["between"] and _parts_words(match["between"], text[start - 1] + text[end]):
        # A full stop may be an abbreviation's.
        start += text[start] == "." and text[start + 1] != "."
        yield from (Seam(start, start), Seam(end, end))


def _parts_words(marks: str, neighbours: str) -> bool:
    """True of "soared;wages", but not of "well-known" or "1,000"."""
    return bool(_PARTS_WORDS.search(marks)) and not (len(marks) == 1 and neighbours.isdigit())


def _is_note(match: re.Match[str], text: str) -> bool:
    """True of "soared.12", but not of "Fig.12", "May,12" or "soared.12 shops shut"."""
    before = _LAST_WORD.search(text, max(0, match.start() - 10), match.start())
    word = before[0] if before else ""
    if match[0][0] in ",;":
        return not word.istitle()
    return not (is_abbreviation(word, match["note"]) or _LOWER_CASE_NEXT.match(text, match.end()))
