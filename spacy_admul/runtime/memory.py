"""Going on in smaller parts when a device runs out of memory."""

from collections.abc import Callable

import torch

from spacy_admul.errors import AdmulError

# Only CUDA's allocator has an error class. Apple's, the CPU's and cuBLAS raise a RuntimeError.
_SIGNS = ("out of memory", "Invalid buffer size", "DefaultCPUAllocator", "STATUS_ALLOC_FAILED")
# One long batch, or another program, may have been the cause. A failed try wastes part of a call.
_CALLS_BEFORE_GROWING = 20


class Division:
    """Into how many parts work is divided: more after a failure, and fewer again in time."""

    def __init__(self) -> None:
        self.n_parts = 1
        self._good_calls = 0

    def run[Outcome](self, work: Callable[[int], Outcome], most_parts: int) -> Outcome:
        """`work` takes the number of parts, and is called afresh until it fits."""
        if self._good_calls >= _CALLS_BEFORE_GROWING:
            self.n_parts, self._good_calls = max(1, self.n_parts // 2), 0
        while True:
            try:
                outcome = work(min(self.n_parts, most_parts))
            except RuntimeError as error:
                if not _is_out_of_memory(error):
                    raise
                if self.n_parts >= most_parts:
                    raise AdmulError(
                        "The device ran out of memory even on the smallest batch. Close other "
                        "programs that use it, or choose another device or smaller weights."
                    ) from error
            else:
                self._good_calls += 1
                return outcome
            self.n_parts, self._good_calls = 2 * self.n_parts, 0


def _is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in _SIGNS)
