"""From words to windows of wordpieces, and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from spacy_admul.errors import AdmulError
from spacy_admul.lexical.scripts import has_unspaced_script
from spacy_admul.model.runs import find_runs, overlapping_pieces
from spacy_admul.model.typography import normalise_case, normalise_word

_CACHED_WORDS = 2**17

Window = tuple[int, ...]


@dataclass
class Pieces:
    """Sentences as the encoder reads them.

    With the windows laid end to end, `kept` gives the place of each piece of each word in
    order, and `counts` the number of pieces of each word. White space has none. In a
    script without spaces, a piece may serve two words, or none.
    """

    windows: list[Window]
    kept: np.ndarray
    counts: np.ndarray

    def pool(self, rows: np.ndarray) -> np.ndarray:
        """Mean over each word's pieces: (pieces of all windows, width) to (words, width)."""
        pooled = np.zeros((len(self.counts), rows.shape[1]), np.float32)
        read = self.counts > 0
        counts = self.counts[read]
        if len(counts):
            sums = np.add.reduceat(rows[self.kept], np.cumsum(counts) - counts)
            pooled[read] = sums / counts[:, None].astype(np.float32)
        return pooled


class PieceSplitter:
    """Cuts words into pieces one at a time, so that a word's pieces can be remembered.

    `english` says that capitals may be taken to mean what they do in English.
    """

    # So that one enormous Doc needs no more working memory than many small ones.
    sentences_at_once = 32768

    def __init__(self, tokenizer_json: str, window: int, *, english: bool = True) -> None:
        self._english = english
        try:
            self._tokenizer = Tokenizer.from_str(tokenizer_json)
        except Exception as error:  # The library raises nothing narrower.
            raise AdmulError(f"tokenizer.json is damaged or cut short: {error}") from error
        # Some tokenizer files truncate and pad by themselves.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        probe = self._tokenizer.encode("a")
        inner = np.flatnonzero(np.array(probe.special_tokens_mask) == 0)
        self._opening = tuple(probe.ids[: inner[0]])
        self._closing = tuple(probe.ids[inner[-1] + 1 :])
        self._room = window - len(self._opening) - len(self._closing)
        self._word_pieces = lru_cache(_CACHED_WORDS)(self._encode_word)

    def __call__(
        self, sentences: Sequence[Sequence[str]], *, wanted: np.ndarray | None = None
    ) -> Pieces:
        """`wanted` has a flag for each word. A splitter that gains by it leaves out the others."""
        windows: list[Window] = []
        kept: list[int] = []
        counts: list[int] = []
        total = 0
        for words in sentences:
            if has_unspaced_script("".join(words)):
                ids, spans = self._read_runs(words)
                counts += map(len, spans)
            else:
                by_word = self._pieces_by_word(words)
                ids, spans = tuple(chain.from_iterable(by_word)), None
                counts += map(len, by_word)
            first = len(kept)
            for start, keep_from, keep_to in self._plan_windows(len(ids)):
                window = self._opening + ids[start : start + self._room] + self._closing
                shift = total + len(self._opening) - start
                kept += range(shift + keep_from, shift + keep_to)
                windows.append(window)
                total += len(window)
            if spans is not None:
                kept[first:] = [kept[first + piece] for span in spans for piece in span]
        return Pieces(windows, np.array(kept, np.int64), np.array(counts, np.int64))

    def _pieces_by_word(self, words: Sequence[str]) -> list[Window]:
        return list(map(self._word_pieces, normalise_case(words, english=self._english)))

    def _read_runs(self, words: Sequence[str]) -> tuple[Window, list[range]]:
        """A sentence's pieces, and which of them belong to each word."""
        words = normalise_case(words, english=self._english)
        texts = list(map(normalise_word, words))
        ids: list[int] = []
        spans: list[range] = []
        for run in find_runs(words, texts):
            text, first = "".join(texts[run]), len(ids)
            if has_unspaced_script(text) or sum(map(bool, texts[run])) > 1:
                encoding = self._tokenizer.encode(" " + text, add_special_tokens=False)
                ids += encoding.ids
                found = overlapping_pieces(encoding, texts[run])
                spans += [range(first + span.start, first + span.stop) for span in found]
                continue
            for pieces in map(self._word_pieces, words[run]):
                spans.append(range(len(ids), len(ids) + len(pieces)))
                ids += pieces
        return tuple(ids), spans

    def _encode_word(self, word: str) -> Window:
        text = normalise_word(word)
        # Byte-level tokenizers tell a word's start by the space before it.
        return tuple(
            self._tokenizer.encode(" " + text, add_special_tokens=False).ids if text else ()
        )

    def _plan_windows(self, n_pieces: int) -> Iterator[tuple[int, int, int]]:
        """Overlapping windows: where each starts, and the stretch that takes its results."""
        margin = self._room // 8
        done = 0
        while done < n_pieces:
            start = max(0, min(done - margin, n_pieces - self._room))
            end = start + self._room
            keep_to = n_pieces if end >= n_pieces else end - margin
            yield start, done, keep_to
            done = keep_to
