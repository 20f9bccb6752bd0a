"""The paper's input: one sequence for each target word, `[CLS] target [SEP] sentence [SEP]`."""

from collections.abc import Sequence

import numpy as np

from spacy_admul.model.inputs import Pieces, PieceSplitter, Window

PAIR_WINDOW = 150


class PairSplitter(PieceSplitter):
    """A word's result is read from the first piece of its own window.

    With `marked`, separators enclose the occurrence that is meant. No text can produce them.
    """

    sentences_at_once = 1024

    def __init__(
        self, tokenizer_json: str, window: int, *, marked: bool = True, english: bool = True
    ) -> None:
        super().__init__(tokenizer_json, window, english=english)
        probe = self._tokenizer.encode("a", "a")
        end_of_first = len(self._tokenizer.encode("a").ids) - len(self._closing)
        start_of_second = probe.sequence_ids.index(1)
        self._middle = tuple(probe.ids[end_of_first:start_of_second])
        self._mark = self._middle[:1] if marked else ()
        self._room -= len(self._middle) + 2 * len(self._mark)

    def __call__(
        self, sentences: Sequence[Sequence[str]], *, wanted: np.ndarray | None = None
    ) -> Pieces:
        windows: list[Window] = []
        counts: list[int] = []
        # A word too long to stand twice in a window, with some context, is read in parts.
        longest = self._room // 4
        for words in sentences:
            ids, spans = self._read_runs(words)
            for span in spans:
                is_wanted = wanted is None or wanted[len(counts)]
                starts = span[::longest] if is_wanted else range(0)
                windows += [
                    self._pair(ids, start, min(span.stop, start + longest)) for start in starts
                ]
                counts.append(len(starts))
        lengths = np.array([len(window) for window in windows], np.int64)
        return Pieces(windows, np.cumsum(lengths) - lengths, np.array(counts, np.int64))

    def _pair(self, ids: Window, start: int, end: int) -> Window:
        """A sentence that doesn't fit is shown as the stretch around the target."""
        target, room = ids[start:end], self._room - (end - start)
        first = max(0, min((start + end - room) // 2, len(ids) - room))
        context = ids[first:start] + self._mark + target + self._mark + ids[end : first + room]
        return self._opening + target + self._middle + context + self._closing
