"""Gradients and optimiser steps, kept in torch from end to end."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from spacy_admul.model.dropout import use_quick_dropout
from spacy_admul.runtime.hardware import float_type, thread_count

# Fresh heads have further to go than a pretrained encoder.
_HEAD_RATE_FACTOR = 3.0


class Trainer:
    """Fused AdamW over a module, in the fastest precision that the device trains in."""

    def __init__(self, module: nn.Module, device: torch.device, precision: str) -> None:
        torch.set_num_threads(thread_count())
        self.module: Any = module.to(device)
        self.device = device
        self.dtype = float_type(precision, device, training=True)
        self._chunks = 1
        self._scaler = torch.amp.GradScaler(device.type, enabled=self.dtype == torch.float16)
        if device.type == "cpu" and hasattr(module, "encoder"):
            # The fused kernel's backward pass is several times slower than plain products there.
            module.encoder.set_attn_implementation("eager")  # type: ignore[union-attr, operator]
            use_quick_dropout(module)
        for layer in module.modules():
            # Otherwise autocast converts every frozen matrix again at every step.
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                layer.to(self.dtype)
        self._parameters = {n: p for n, p in module.named_parameters() if p.requires_grad}
        groups: dict[tuple[bool, bool], list[Tensor]] = {}
        for name, parameter in self._parameters.items():
            kind = name.startswith("encoder."), parameter.ndim > 1
            groups.setdefault(kind, []).append(parameter)
        self._optimiser = torch.optim.AdamW(
            [
                {"params": params, "factor": 1 if shared else _HEAD_RATE_FACTOR, "decays": decays}
                for (shared, decays), params in groups.items()
            ],
            fused=True,
        )

    @property
    def loss_scale(self) -> float:
        """What gradients are multiplied by until the step, so that float16 doesn't lose them."""
        return self._scaler.get_scale()

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def backward(self, batch: Sequence[Any], loss_of: Callable[[Sequence[Any]], Tensor]) -> float:
        """Add a batch's gradients and return its loss. Out of memory, the batch goes in halves."""
        self.module.train()
        while True:
            chunks = min(self._chunks, len(batch))
            try:
                total = torch.zeros((), device=self.device)
                for i in range(chunks):
                    loss = loss_of(batch[i::chunks]) / chunks
                    if loss.requires_grad:
                        self._scaler.scale(loss).backward()
                    total += loss.detach()
                return total.item()
            except torch.OutOfMemoryError:
                if chunks == len(batch):
                    raise
            self._chunks *= 2
            self._optimiser.zero_grad()

    def step(
        self, *, rate: float, betas: tuple[float, float], eps: float, decay: float, clip: float
    ) -> None:
        if all(parameter.grad is None for parameter in self._parameters.values()):
            return
        for group in self._optimiser.param_groups:
            group.update(
                lr=rate * group["factor"],
                betas=betas,
                eps=eps,
                weight_decay=decay * group["decays"],
            )
        self._scaler.unscale_(self._optimiser)
        if clip:
            nn.utils.clip_grad_norm_(self._parameters.values(), clip, foreach=True)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        # Cleared, not zeroed: a head that a batch doesn't use must stand still.
        self._optimiser.zero_grad(set_to_none=True)

    def state_dict(self) -> dict[str, Any]:
        """All that the next step depends on."""
        on_cuda = self.device.type == "cuda"
        return {
            "parameters": {name: p.detach() for name, p in self._parameters.items()},
            "optimiser": self._optimiser.state_dict(),
            "scaler": self._scaler.state_dict(),
            "random": torch.cuda.get_rng_state(self.device) if on_cuda else torch.get_rng_state(),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.module.load_state_dict(state["parameters"], strict=False)
        self._optimiser.load_state_dict(state["optimiser"])
        self._scaler.load_state_dict(state["scaler"])
        if self.device.type == "cuda":
            torch.cuda.set_rng_state(state["random"], self.device)
        else:
            torch.set_rng_state(state["random"])
