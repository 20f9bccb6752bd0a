"""A word among its neighbours: all that its paraphrases depend on."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from spacy_admul.model.typography import normalise_case, normalise_word

# Tokens on each side. The cost grows with it, and further words seldom change a guess.
_REACH = 10
# A longer token is no word, and would only fill the encoder's window.
_LONGEST_TOKEN = 30


@dataclass(frozen=True)
class Place:
    """Tokens are as the encoders read them. One that follows a space starts with one."""

    before: tuple[str, ...]
    word: str
    """In lower case."""
    after: tuple[str, ...]
    written: str
    """The word with its capitals."""

    @property
    def is_word(self) -> bool:
        return len(self.word) > 1 and self.word.replace("-", "").isalpha()


def places_in(
    words: Sequence[str],
    spaces: Sequence[bool],
    sentences: Sequence[tuple[int, int]],
    chosen: Sequence[int],
) -> dict[int, Place]:
    """`spaces` says which tokens a space follows, and `sentences` are their ranges, in order."""
    places = {}
    for i in chosen:
        first, end = sentences[bisect_right(sentences, i, key=lambda bounds: bounds[0]) - 1]
        first, end = max(first, i - _REACH), min(end, i + 1 + _REACH)
        tokens, apart = [], True
        for word, space in zip(normalise_case(words[first:end]), spaces[first:end], strict=True):
            read = _read(word)
            tokens.append(read and " " * apart + read)
            apart = bool(space) or not read
        at = i - first
        before, after = (tuple(filter(None, side)) for side in (tokens[:at], tokens[at + 1 :]))
        places[i] = Place(before, tokens[at].strip().lower(), after, words[i])
    return places


def _read(word: str) -> str:
    if len(word) > _LONGEST_TOKEN:
        return ""
    # The detector sets hyphens apart and reads every quote as a double one; prose does neither.
    return "'" if word in ("'", "’", "‘") else normalise_word(word).replace(" - ", "-")
