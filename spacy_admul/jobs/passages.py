"""Cutting a long text between sentences, so that a book takes no more memory than a chapter."""

from collections.abc import Callable, Iterator

from spacy.tokens import Doc

from spacy_admul.doc.sentences import sentence_bounds

PASSAGE_CHARACTERS = 100_000
_SEARCH_CHARACTERS = 3_000


def passages(text: str, tokenize: Callable[[str], Doc]) -> Iterator[tuple[int, str]]:
    """The offset and text of each passage. Together they are the whole text."""
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS:
        search_from = start + PASSAGE_CHARACTERS - _SEARCH_CHARACTERS
        end = search_from + _best_cut(tokenize(text[search_from : start + PASSAGE_CHARACTERS]))
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _best_cut(window: Doc) -> int:
    """A sentence's start, else a word's, away from the window's edges, which may split a token."""
    starts = [start for start, _ in sentence_bounds(window) if 2 < start < len(window) - 2]
    starts = starts or [token.i + 1 for token in window[:-1] if token.whitespace_ or token.is_space]
    return window[starts[len(starts) // 2]].idx if starts else len(window.text)
