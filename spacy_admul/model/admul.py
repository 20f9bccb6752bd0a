"""The shared encoder with its heads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from spacy_admul.model.batching import lay_out
from spacy_admul.model.heads import Heads
from spacy_admul.model.inputs import Pieces, Window

BERT_FAMILY = frozenset({"bert", "roberta", "xlm-roberta"})
# Added to an attention logit; small enough for float16.
_MASKED = -3e4
# Not cuDNN's, which builds a plan for each new shape, and nearly every batch has one.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa counts positions from just past its padding id."""
    return 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1


class AdMul(nn.Module):
    def __init__(self, encoder: Any, heads: Heads, *, pairs: bool = False) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = heads
        self._pairs = pairs
        # Other families have relative positions or local attention, which packing would upset.
        self._packs = encoder.config.model_type in BERT_FAMILY
        self._first_position = first_position(encoder.config.to_dict()) if self._packs else 0

    @property
    def device(self) -> torch.device:
        return self.heads.tagger.weight.device

    def encode(self, windows: Sequence[Window]) -> Tensor:
        """The states of all pieces of all windows in order: (pieces, width)."""
        layout = lay_out(windows, self.encoder.config.pad_token_id or 0, pack=self._packs)
        planes = np.stack([layout.ids, layout.positions + self._first_position, layout.segments])
        ids, positions, segments = self._tensor(planes)
        if self._packs:
            apart = segments[:, None, :, None] != segments[:, None, None, :]
            mask = apart * _MASKED
            inputs = {"position_ids": positions, "token_type_ids": torch.zeros_like(ids)}
        else:
            mask, inputs = (segments >= 0).long(), {}
        with sdpa_kernel(_ATTENTION):
            states = self.encoder(input_ids=ids, attention_mask=mask, **inputs).last_hidden_state
        return states.flatten(0, 1).index_select(0, self._tensor(layout.places)).float()

    def forward(self, pieces: Pieces) -> tuple[Tensor, Tensor]:
        """For each word, what the classifiers read and what the discriminators do: (words, width).

        In one pass both are the mean of the word's pieces. In the pair form they are the first
        state of its sequence, and the mean of them all.
        """
        states = self.encode(pieces.windows)
        words = self._means(states.index_select(0, self._tensor(pieces.kept)), pieces.counts)
        if not self._pairs:
            return words, words
        sequences = self._means(states, np.array([len(window) for window in pieces.windows]))
        return words, self._means(sequences, pieces.counts)

    def _means(self, rows: Tensor, counts: np.ndarray) -> Tensor:
        """The mean of each run of rows, given the runs' lengths."""
        owners = self._tensor(np.repeat(np.arange(len(counts)), counts))
        sums = rows.new_zeros(len(counts), rows.shape[1]).index_add(0, owners, rows)
        return sums / self._tensor(counts).clamp(min=1)[:, None]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
