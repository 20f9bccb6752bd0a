"""The shared encoder with its heads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from spacy_admul.model.batching import lay_out
from spacy_admul.model.heads import Heads
from spacy_admul.model.inputs import Pieces, Window

BERT_FAMILY = frozenset({"bert", "roberta", "xlm-roberta"})
# Added to an attention logit; small enough for float16.
_MASKED = -3e4


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa counts positions from just past its padding id."""
    return 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1


class AdMul(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = Heads(encoder.config.hidden_size)
        # Other families have relative positions or local attention, which packing would upset.
        self._packs = encoder.config.model_type in BERT_FAMILY
        self._first_position = first_position(encoder.config.to_dict()) if self._packs else 0

    @property
    def device(self) -> torch.device:
        return self.heads.tagger.weight.device

    def encode(self, windows: Sequence[Window]) -> Tensor:
        """The states of all pieces of all windows in order: (pieces, width)."""
        grid = lay_out(windows, self.encoder.config.pad_token_id or 0, pack=self._packs)
        planes = np.stack([grid.ids, grid.positions + self._first_position, grid.segments])
        ids, positions, segments = self._tensor(planes)
        if self._packs:
            apart = segments[:, None, :, None] != segments[:, None, None, :]
            mask = apart * _MASKED
            inputs = {"position_ids": positions, "token_type_ids": torch.zeros_like(ids)}
        else:
            mask, inputs = (segments >= 0).long(), {}
        states = self.encoder(input_ids=ids, attention_mask=mask, **inputs).last_hidden_state
        return states.flatten(0, 1).index_select(0, self._tensor(grid.places)).float()

    def forward(self, pieces: Pieces) -> Tensor:
        """The mean of each word's pieces, from one pass over its sentence: (words, width)."""
        states = self.encode(pieces.windows).index_select(0, self._tensor(pieces.kept))
        owners = self._tensor(np.repeat(np.arange(len(pieces.counts)), pieces.counts))
        sums = states.new_zeros(len(pieces.counts), states.shape[1]).index_add(0, owners, states)
        return sums / self._tensor(pieces.counts).clamp(min=1)[:, None]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
