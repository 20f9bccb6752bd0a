"""Tagging in torch: on a GPU, in floating point, and during training."""

from collections.abc import Sequence

import numpy as np
import torch

from spacy_admul.model.admul import AdMul
from spacy_admul.model.batching import batches_by_length
from spacy_admul.model.inputs import Window
from spacy_admul.runtime.hardware import thread_count

_CPU_BATCH_PIECES, _GPU_BATCH_PIECES = 1024, 32768


class TorchEngine:
    def __init__(self, module: AdMul, dtype: torch.dtype) -> None:
        self._module = module
        self._dtype = dtype
        self._max_pieces = _CPU_BATCH_PIECES if module.device.type == "cpu" else _GPU_BATCH_PIECES

    def __call__(self, windows: Sequence[Window]) -> list[np.ndarray]:
        """The tagging head's output for each window: (pieces, outputs)."""
        torch.set_num_threads(thread_count())
        if self._module.training:
            self._module.eval()
        while True:
            try:
                return self._run(windows)
            except torch.OutOfMemoryError:
                if self._max_pieces <= max(map(len, windows)):
                    raise
            self._max_pieces //= 2

    @torch.inference_mode()
    def _run(self, windows: Sequence[Window]) -> list[np.ndarray]:
        order, outputs = [], []
        device = self._module.device.type
        for batch in batches_by_length(windows, self._max_pieces, equal=False):
            with torch.autocast(device, self._dtype, enabled=self._dtype != torch.float32):
                states = self._module.encode([windows[i] for i in batch])
            outputs.append(self._module.heads(states))
            order += batch
        # One transfer from the device for the whole call.
        rows = torch.cat(outputs).cpu().numpy()
        parts = np.split(rows, np.cumsum([len(windows[i]) for i in order])[:-1])
        return [parts[i] for i in np.argsort(order)]
