"""Gradient reversal, and the discriminators that try to tell the tasks apart."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits


def reversal_strength(progress: float) -> float:
    """The paper's λ, from 0.1 to 0.8 as the share of training done goes from 0 to 1."""
    return 1.4 / (1 + math.exp(-10 * progress)) - 0.6


class _Reversal(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, states: Tensor, strength: float) -> Tensor:
        ctx.strength = strength
        return states.view_as(states)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return -ctx.strength * gradient, None


def reverse_gradient(states: Tensor, strength: float) -> Tensor:
    return _Reversal.apply(states, strength)


class Discriminators(nn.Module):
    """One global discriminator, and a local one for each class. A logit says "auxiliary"."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.overall = nn.Linear(width, 1)
        self.by_class = nn.ModuleList(nn.Linear(width, 1) for _ in range(2))

    def forward(
        self, states: Tensor, probabilities: Tensor, task: int, strength: float
    ) -> tuple[Tensor, Tensor]:
        """The mean global and local losses on one task's words.

        `states` is (words, width); `probabilities` (words,) are the task's own, of class 1.
        """
        states = reverse_gradient(states, strength)
        truth = states.new_full((len(states), 1), task)
        share = probabilities[:, None]
        local = [
            binary_cross_entropy_with_logits(discriminator(weight * states), truth)
            for discriminator, weight in zip(self.by_class, (1 - share, share), strict=True)
        ]
        return binary_cross_entropy_with_logits(self.overall(states), truth), local[0] + local[1]
