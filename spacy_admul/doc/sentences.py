"""Sentence boundaries: the Doc's own if it has any, else found without touching it."""

import re

import numpy as np
from spacy.tokens import Doc

from spacy_admul.doc import sentence_ends as ends
from spacy_admul.doc.abbreviations import is_abbreviation
from spacy_admul.doc.markup import GAP_NORM, PARAGRAPH_END, PARAGRAPH_END_NORM
from spacy_admul.doc.remembering import language_of, once_if_settled
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.lexical.spellings import unescape

_TERMINAL = re.compile(rf"[.!?。！？{ends.STOPS}]+|…[.!?]")
_BLANK_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]|[\f\u2029]")
_CLOSERS = frozenset(")]}’”»" + ends.CJK_CLOSERS)
_STOPS = tuple(ends.STOPS)
_EITHER_WAY = frozenset("\"'")


@once_if_settled
def sentence_bounds(doc: Doc) -> list[tuple[int, int]]:
    """Token ranges that cover the Doc. A blank line ends a sentence; one line break doesn't."""
    n_tokens = len(doc)
    if n_tokens == 0:
        return []
    flags = doc.to_array(["SENT_START", "IS_ALPHA", "ORTH", "SPACY", "NORM"]).reshape(-1, 5)
    # The first token always counts as a start, so it says nothing about the rest.
    if flags[1:, 0].any():
        starts = (np.flatnonzero(flags[1:, 0] == 1) + 1).tolist()
    else:
        starts = _find_starts(doc, flags)
    return list(zip([0, *starts], [*starts, n_tokens], strict=True))


def _find_starts(doc: Doc, flags: np.ndarray) -> list[int]:
    strings = doc.vocab.strings
    orths, spaces, norms = flags[:, 2:].T.tolist()

    def read(i: int) -> str:
        if norms[i] == GAP_NORM:
            return ""
        return PARAGRAPH_END if norms[i] == PARAGRAPH_END_NORM else unescape(strings[orths[i]])

    def word_from(i: int) -> str:
        """Past one token of white space."""
        return "" if i >= n_tokens else read(i + (i + 1 < n_tokens and not read(i).strip()))

    def ends_elsewhere(i: int, text: str) -> bool:
        if text == ";" or strings[orths[i]].isspace():
            return ends.ends_by_script(read(i - 1), text, word_from(i + 1), i - start)
        if text.endswith("."):
            return is_other and ends.ends_with_number(text, word_from(i + 1))
        # Some of spaCy's tokenisers leave a stop on its word.
        return text == "．" or text.endswith(_STOPS)

    def closes(i: int, text: str) -> bool:
        space_before = bool(spaces[i - 1])
        if is_other:
            word_after = not spaces[i] and i + 1 < n_tokens and read(i + 1)[:1].isalnum()
            said = ends.closes_quotation(text, space_before=space_before, word_after=word_after)
            if said is not None:
                return said
        # Markup, such as a citation, closes a sentence as a quotation mark does.
        attached = (text in _EITHER_WAY or not text) and not space_before
        return attached or text in _CLOSERS or bool(_TERMINAL.fullmatch(text))

    lang = language_of(doc)
    is_other = lang not in ("en", ANY_LANGUAGE)
    starts: list[int] = []
    start, passed, n_tokens = 0, 0, len(orths)
    for i in np.flatnonzero(flags[:, 1] == 0).tolist():
        if i < passed:
            continue
        text = read(i)
        ends_paragraph = text.isspace() and bool(_BLANK_LINE.search(text))
        is_unusual = not ends_paragraph and (".." in text or not _TERMINAL.fullmatch(text))
        if is_unusual and (lang == "en" or not i or not ends_elsewhere(i, text)):
            continue
        if text == "." and 0 < i < n_tokens - 1 and not spaces[i - 1]:
            word, after = read(i - 1), word_from(i + 1)
            if is_abbreviation(word, after) or (is_other and ends.is_shortened(word, after, lang)):
                continue
        end = i + 1
        while text.strip() and end < n_tokens:
            following = read(end)
            if following.isspace() or (not following and strings[orths[end]].isspace()):
                end += 1
                break
            if not closes(end, following):
                break
            end += 1
        if is_other and end < n_tokens and ends.goes_on(read(end - 1), read(end)):
            passed = end
            continue
        start = passed = end
        if start < n_tokens:
            starts.append(start)
    return starts
