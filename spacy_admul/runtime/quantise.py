"""Matrices as int8, with one scale for each row.

A few channels of a transformer's activations are far larger than the rest, and would use up
int8's range. A layer's `spread` divides its input and multiplies its weights' columns, which
leaves the product as it was and shares the difficulty between the two (as in SmoothQuant).
"""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from spacy_admul.model.admul import AdMul
from spacy_admul.model.inputs import Window

SCALE, SPREAD = ".scale", ".spread"
# Below this ratio of the largest channel to the median, a spread isn't worth its extra pass.
_OUTLIER_RATIO = 8


@torch.no_grad()
def measure_spreads(module: AdMul, windows: Sequence[Window]) -> dict[str, Tensor]:
    """`<name>.spread` for each linear layer whose input has outliers on these windows."""
    spreads = {}

    def measure(name: str, _layer: torch.nn.Module, inputs: tuple[Tensor]) -> None:
        sizes = inputs[0].flatten(0, -2).float().square().mean(0).sqrt()
        ratios = sizes / sizes.median().clamp(min=1e-6)
        if ratios.max() > _OUTLIER_RATIO:
            # Quiet channels stay as they are: they may be loud on other text.
            spreads[f"encoder.{name}.weight{SPREAD}"] = ratios.clamp(min=1).sqrt().half().cpu()

    for name, layer in module.encoder.named_modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_pre_hook(partial(measure, name))
    module.eval().encode(windows)
    return spreads


def quantise(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """The encoder's matrices in int8, each beside `<name>.scale`. The rest is left as it is."""
    result = dict(state)
    for name, tensor in state.items():
        if name.startswith("encoder.") and tensor.ndim == 2 and tensor.is_floating_point():
            # Every piece reads these small tables, so their rounding errors wouldn't average out.
            if "position_embeddings" in name or "token_type" in name:
                continue
            tensor = tensor.float() * state.get(name + SPREAD, 1)
            scale = torch.maximum(tensor.amax(1), -tensor.amin(1)).clamp(min=1e-12) / 127
            result[name] = tensor.div_(scale[:, None]).round_().to(torch.int8)
            result[name + SCALE] = scale
    return result


def dequantise(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Float32 copies, which training may change freely."""
    return {
        name: tensor * tensors[name + SCALE][:, None] / tensors.get(name + SPREAD, 1)
        if tensor.dtype == torch.int8
        else tensor.to(torch.float32, copy=True)
        for name, tensor in tensors.items()
        if not name.endswith(SCALE)
    }
