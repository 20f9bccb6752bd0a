"""Sentence boundaries: the Doc's own if it has any, else found without touching it."""

import re

import numpy as np
from spacy.tokens import Doc

from spacy_admul.doc.abbreviations import is_abbreviation
from spacy_admul.doc.markup import GAP_NORM, PARAGRAPH_END, PARAGRAPH_END_NORM
from spacy_admul.doc.remembering import once_if_settled
from spacy_admul.lexical.spellings import unescape

_TERMINAL = re.compile(r"[.!?。！？]+|…[.!?]")
_BLANK_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]|[\f\u2029]")
_CLOSERS = frozenset(")]}’”»")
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

    starts: list[int] = []
    start, n_tokens = 0, len(orths)
    for i in np.flatnonzero(flags[:, 1] == 0).tolist():
        if i < start:
            continue
        text = read(i)
        ends_paragraph = text.isspace() and bool(_BLANK_LINE.search(text))
        if not ends_paragraph and (".." in text or not _TERMINAL.fullmatch(text)):
            continue
        if text == "." and 0 < i < n_tokens - 1 and not spaces[i - 1]:
            after = i + 2 if i + 2 < n_tokens and not read(i + 1).strip() else i + 1
            if is_abbreviation(read(i - 1), read(after)):
                continue
        start = i + 1
        while not ends_paragraph and start < n_tokens:
            following = read(start)
            if following.isspace() or (not following and strings[orths[start]].isspace()):
                start += 1
                break
            # Markup, such as a citation, closes a sentence as a quotation mark does.
            attached = (following in _EITHER_WAY or not following) and not spaces[start - 1]
            if not (attached or following in _CLOSERS or _TERMINAL.fullmatch(following)):
                break
            start += 1
        if start < n_tokens:
            starts.append(start)
    return starts
