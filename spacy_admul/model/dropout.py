"""Dropout for the CPU, where torch spends a tenth of a training step drawing its masks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode


class QuickDropout(TorchFunctionMode):
    """A context that replaces the function, since attention calls it without a module."""

    def __torch_function__(
        self, func: Callable, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (_dropout if func is functional.dropout else func)(*args, **kwargs or {})


def _dropout(states: Tensor, p: float, training: bool, inplace: bool) -> Tensor:
    """Cuts each 64 random bits into four decisions. The seed comes from torch's generator."""
    if inplace or not training or not 0 < p < 1:
        return functional.dropout(states, p, training, inplace)
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = generator.random_raw(states.numel() // 4 + 1).view(np.uint16)[: states.numel()]
    kept = torch.from_numpy(draws >= round(p * 2**16)).view(torch.uint8)
    return states * kept.view(states.shape).to(states.dtype) / (1 - p)
