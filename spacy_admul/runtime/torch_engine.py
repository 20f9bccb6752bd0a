"""Tagging in torch: on a GPU, in floating point, and during training."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np
import torch

from spacy_admul.model.admul import AdMul
from spacy_admul.model.batching import batches_by_length
from spacy_admul.model.inputs import Window
from spacy_admul.runtime.hardware import thread_count
from spacy_admul.runtime.memory import Division

_CPU_BATCH_PIECES, _GPU_BATCH_PIECES = 1024, 32768


class TorchEngine:
    # It works in the calling thread, so small parts would gain nothing.
    tokens_at_once = sys.maxsize

    def __init__(self, module: AdMul, dtype: torch.dtype) -> None:
        self._module = module
        self._dtype = dtype
        self._max_pieces = _CPU_BATCH_PIECES if module.device.type == "cpu" else _GPU_BATCH_PIECES
        self._division = Division()

    def start(self, windows: Sequence[Window], pool: Executor) -> Callable[[], list[np.ndarray]]:
        return partial(self._outputs, windows)

    def _outputs(self, windows: Sequence[Window]) -> list[np.ndarray]:
        torch.set_num_threads(thread_count())
        if self._module.training:
            self._module.eval()
        most_parts = -(-self._max_pieces // min(map(len, windows)))
        return self._division.run(partial(self._run, windows), most_parts)

    @torch.inference_mode()
    def _run(self, windows: Sequence[Window], n_parts: int) -> list[np.ndarray]:
        order, outputs = [], []
        device = self._module.device.type
        for batch in batches_by_length(windows, self._max_pieces // n_parts):
            with torch.autocast(device, self._dtype, enabled=self._dtype != torch.float32):
                states = self._module.encode([windows[i] for i in batch])
            outputs.append(self._module.heads(states))
            order += batch
        # One transfer from the device for the whole call.
        rows = torch.cat(outputs).cpu().numpy()
        parts = np.split(rows, np.cumsum([len(windows[i]) for i in order])[:-1])
        return [parts[i] for i in np.argsort(order)]
