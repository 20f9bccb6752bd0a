"""Gradients and optimiser steps, kept in torch from end to end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from spacy_admul.model.dropout import QuickDropout
from spacy_admul.runtime.hardware import float_type, thread_count
from spacy_admul.runtime.memory import Division

# Fresh heads have further to go than a pretrained encoder.
_HEAD_RATE_FACTOR = 3.0


class Trainer:
    """Fused AdamW over a module, in the fastest precision that the device trains in."""

    def __init__(self, module: nn.Module, device: torch.device, precision: str) -> None:
        torch.set_num_threads(thread_count())
        self.module: Any = module.to(device)
        self.device = device
        self.dtype = float_type(precision, device, training=True)
        self._division = Division()
        self._scaler = torch.amp.GradScaler(device.type, enabled=self.dtype == torch.float16)
        if device.type == "cpu" and hasattr(module, "encoder"):
            # The fused kernel's backward pass is several times slower than plain products there.
            module.encoder.set_attn_implementation("eager")  # type: ignore[union-attr, operator]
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

    @contextmanager
    def forward_pass(self) -> Iterator[None]:
        """Within it, the module runs in the trainer's precision."""
        with (
            torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32),
            QuickDropout() if self.device.type == "cpu" else nullcontext(),
        ):
            yield

    def backward(self, batch: Sequence[Any], loss_of: Callable[[Sequence[Any]], Tensor]) -> float:
        """Add a batch's gradients and return its loss. Out of memory, the batch goes in parts."""
        self.module.train()
        # A failed try leaves some gradients half added, so those of earlier batches wait apart.
        earlier = [(p, p.grad) for p in self._parameters.values() if p.grad is not None]
        try:
            return self._division.run(partial(self._backward, batch, loss_of), len(batch))
        except BaseException:
            self._optimiser.zero_grad()
            raise
        finally:
            for parameter, gradient in earlier:
                parameter.grad = (
                    gradient if parameter.grad is None else gradient.add_(parameter.grad)
                )

    def _backward(
        self, batch: Sequence[Any], loss_of: Callable[[Sequence[Any]], Tensor], n_parts: int
    ) -> float:
        self._optimiser.zero_grad()
        total = torch.zeros((), device=self.device)
        for part in (batch[i::n_parts] for i in range(n_parts)):
            loss = loss_of(part) * (len(part) / len(batch))
            if loss.requires_grad:
                self._scaler.scale(loss).backward()
            total += loss.detach()
        return total.item()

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
            nn.utils.clip_grad_norm_(self._parameters.values(), clip)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        # Cleared, not zeroed: a head that a batch doesn't use must stand still.
        self._optimiser.zero_grad(set_to_none=True)

    def state_dict(self) -> dict[str, Any]:
        """All that the next step depends on."""
        if self.device.type == "cpu":
            random = torch.get_rng_state()
        else:
            random = torch.get_device_module(self.device).get_rng_state(self.device)
        return {
            "parameters": {name: p.detach() for name, p in self._parameters.items()},
            "optimiser": self._optimiser.state_dict(),
            "scaler": self._scaler.state_dict(),
            "random": {self.device.type: random},
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.module.load_state_dict(state["parameters"], strict=False)
        self._optimiser.load_state_dict(state["optimiser"])
        # A checkpoint from other hardware has no loss scale, or another kind of random state.
        if state["scaler"]:
            self._scaler.load_state_dict(state["scaler"])
        if self.device.type not in state["random"]:
            return
        random = state["random"][self.device.type]
        if self.device.type == "cpu":
            torch.set_rng_state(random)
        else:
            torch.get_device_module(self.device).set_rng_state(random, self.device)
