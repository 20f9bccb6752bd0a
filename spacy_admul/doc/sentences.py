"""Sentence boundaries: the Doc's own if it has any, else found without touching it."""

import re

import numpy as np
from spacy.tokens import Doc

_TERMINAL = re.compile(r"[.!?。！？]+|…[.!?]")
_BLANK_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]|[\f\u2029]")
_CLOSERS = frozenset(")]}’”»")
_EITHER_WAY = frozenset("\"'")


def sentence_bounds(doc: Doc) -> list[tuple[int, int]]:
    """Token ranges that cover the Doc. A blank line ends a sentence; one line break doesn't."""
    n_tokens = len(doc)
    if n_tokens == 0:
        return []
    flags = doc.to_array(["SENT_START", "IS_ALPHA", "ORTH", "SPACY"]).reshape(-1, 4)
    # The first token always counts as a start, so it says nothing about the rest.
    if flags[1:, 0].any():
        starts = (np.flatnonzero(flags[1:, 0] == 1) + 1).tolist()
    else:
        starts = _find_starts(doc, flags)
    return list(zip([0, *starts], [*starts, n_tokens], strict=True))


def _find_starts(doc: Doc, flags: np.ndarray) -> list[int]:
    strings = doc.vocab.strings
    others = np.flatnonzero(flags[:, 1] == 0)
    starts: list[int] = []
    for i, orth in zip(others.tolist(), flags[others, 2].tolist(), strict=True):
        text = strings[orth]
        ends_paragraph = text.isspace() and bool(_BLANK_LINE.search(text))
        if not ends_paragraph and (".." in text or not _TERMINAL.fullmatch(text)):
            continue
        if starts and starts[-1] == i + 1:
            continue
        start = i + 1
        while not ends_paragraph and start < len(flags):
            following = strings[int(flags[start, 2])]
            attached = following in _EITHER_WAY and not flags[start - 1, 3]
            if following.isspace():
                start += 1
                break
            if not (attached or following in _CLOSERS or _TERMINAL.fullmatch(following)):
                break
            start += 1
        if start < len(flags) and (not starts or start > starts[-1]):
            starts.append(start)
    return starts
