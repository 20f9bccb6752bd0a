"""Matrices as int8, with one scale for each row."""

import torch
from torch import Tensor

SCALE = ".scale"


def quantise(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """The encoder's matrices in int8, each beside `<name>.scale`. The rest is left as it is."""
    result = dict(state)
    for name, tensor in state.items():
        if name.startswith("encoder.") and tensor.ndim == 2 and tensor.is_floating_point():
            # Every piece reads these small tables, so their rounding errors wouldn't average out.
            if "position_embeddings" in name or "token_type" in name:
                continue
            scale = tensor.float().abs().amax(1).clamp(min=1e-12) / 127
            result[name] = (tensor / scale[:, None]).round_().to(torch.int8)
            result[name + SCALE] = scale
    return result


def dequantise(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Float32 copies, which training may change freely."""
    return {
        name: tensor * tensors[name + SCALE][:, None]
        if tensor.dtype == torch.int8
        else tensor.to(torch.float32, copy=True)
        for name, tensor in tensors.items()
        if not name.endswith(SCALE)
    }
