"""Windows packed into batches, and into the rectangular tensors that torch encoders take."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_admul.model.inputs import Window

_ROW_PIECES = 128
# The floats in the widest vector register: softmax is slow on what is left over.
_SLOT_STEP = 16


@dataclass
class Layout:
    """`ids`, `positions` and `segments` are (rows, width); padding is segment -1.

    `places` gives the flat place in the layout of each piece of each window, in order.
    """

    ids: np.ndarray
    positions: np.ndarray
    segments: np.ndarray
    places: np.ndarray


def lay_out(windows: Sequence[Window], pad_id: int, *, pack: bool) -> Layout:
    """With `pack`, windows share rows of nearly equal length; otherwise each has its own."""
    lengths = np.array([len(window) for window in windows])
    n_rows = max(1, int(lengths.sum()) // _ROW_PIECES) if pack else len(windows)
    filled = [(0, row) for row in range(min(n_rows, len(windows)))]
    rows, columns = np.zeros((2, len(windows)), np.int64)
    for i in np.argsort(-lengths, kind="stable").tolist():
        column, row = filled[0]
        rows[i], columns[i] = row, column
        heapq.heapreplace(filled, (column + len(windows[i]), row))
    # Few distinct shapes let the matrix libraries reuse their kernels.
    shape = (len(filled), -(-max(filled)[0] // 4) * 4)
    within = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    places = np.repeat(rows * shape[1] + columns, lengths) + within
    layout = Layout(np.full(shape, pad_id), np.zeros(shape, np.int64), np.full(shape, -1), places)
    layout.ids.flat[places] = np.concatenate(windows)
    layout.positions.flat[places] = within
    layout.segments.flat[places] = np.repeat(np.arange(len(windows)), lengths)
    return layout


def batches_by_length(windows: Sequence[Window], max_pieces: int) -> Iterator[list[int]]:
    """Indices of windows, longest first, in batches of at most `max_pieces` with padding."""
    batch: list[int] = []
    width = 0
    for i in sorted(range(len(windows)), key=lambda i: -len(windows[i])):
        length = len(windows[i])
        if batch and (len(batch) + 1) * width > max_pieces:
            yield batch
            batch = []
        if not batch:
            width = length
        batch.append(i)
    if batch:
        yield batch


def batches_by_slots(windows: Sequence[Window], max_slots: int) -> Iterator[tuple[list[int], int]]:
    """Indices of windows, longest first, with the length to which each in the batch is padded.

    That length depends on the window alone, so not even rounding depends on its neighbours.
    """
    groups: dict[int, list[int]] = {}
    for i, window in enumerate(windows):
        groups.setdefault(-(-len(window) // _SLOT_STEP) * _SLOT_STEP, []).append(i)
    for n_slots, group in sorted(groups.items(), reverse=True):
        n_batches = -(-len(group) // max(1, max_slots // n_slots))
        for first in range(n_batches):
            yield group[first::n_batches], n_slots
