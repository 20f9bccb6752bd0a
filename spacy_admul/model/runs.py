"""Words that are written with no space between them, which the encoder must read as one string.

The script decides, not the text's own spaces: labelled corpora put them between all words.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tokenizers import Encoding

from spacy_admul.lexical.scripts import has_unspaced_script

# What SentencePiece and byte-level tokenizers write for a space.
_SPACE_PIECES = frozenset("▁Ġ")


def find_runs(words: Sequence[str], texts: Sequence[str]) -> Iterator[slice]:
    """Stretches that cover the sentence. `texts` is what the encoder reads for each word."""
    unspaced = list(map(has_unspaced_script, texts))
    n_spaced = sum(
        len(text) > 1 and text.isalpha() for text in texts if not has_unspaced_script(text)
    )
    # Then its numbers, punctuation and foreign names are written up against their neighbours too.
    mostly_unspaced = sum(unspaced) > n_spaced
    start, last = 0, None
    for i, text in enumerate(texts):
        if not text:
            continue
        if last is not None:
            both = unspaced[last] and unspaced[i]
            either = unspaced[last] or unspaced[i]
            # Thai tokenisers make a token of the space between phrases.
            spaced = words[last + 1] == " " or text[0] in "<>" or texts[last][-1] in "<>"
            if spaced or not (both or (mostly_unspaced and (either or _touch(texts[last], text)))):
                yield slice(start, i)
                start = i
        last = i
    yield slice(start, len(texts))


def _touch(before: str, after: str) -> bool:
    """Two words of another script stay apart, unless they are a word cut into its letters."""
    return len(before) == len(after) == 1 or not (before[-1].isalnum() and after[0].isalnum())


def overlapping_pieces(encoding: Encoding, texts: Sequence[str]) -> Iterator[range]:
    """Each word's pieces, in an encoding of a space and then the texts. Words may share a piece."""
    places = [i for i, piece in enumerate(encoding.tokens) if piece not in _SPACE_PIECES]
    offsets = encoding.offsets
    starts, ends = ([offsets[i][side] for i in places] for side in (0, 1))
    for text, start in zip(texts, accumulate(map(len, texts), initial=1), strict=False):
        first, stop = bisect_right(ends, start), bisect_left(starts, start + len(text))
        yield range(places[first], places[stop - 1] + 1) if text and first < stop else range(0)
