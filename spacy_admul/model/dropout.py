"""Dropout for the CPU, where torch spends a tenth of a training step drawing its masks."""

import numpy as np
import torch
from torch import Tensor, nn


class QuickDropout(nn.Dropout):
    """Cuts each 64 random bits into four decisions. The seed comes from torch's generator."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1:
            return super().forward(states)
        generator = np.random.SFC64(int(torch.randint(2**62, ())))
        draws = generator.random_raw(states.numel() // 4 + 1).view(np.uint16)[: states.numel()]
        kept = torch.from_numpy(draws >= round(self.p * 2**16)).view(torch.uint8)
        return states * kept.view(states.shape).to(states.dtype) / (1 - self.p)


def use_quick_dropout(module: nn.Module) -> None:
    for name, layer in list(module.named_modules()):
        if type(layer) is nn.Dropout:
            module.set_submodule(name, QuickDropout(layer.p))
