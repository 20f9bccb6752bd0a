"""The thinc models that a config can name."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from spacy.util import registry
from thinc.api import Model

from spacy_admul.errors import AdmulError
from spacy_admul.model.heads import LossWeights
from spacy_admul.pipeline import listener
from spacy_admul.pipeline.shim import AdmulShim


@registry.architectures("admul.AdMul.v1")
def build_admul(loss: dict[str, Any] | None = None, freeze_embeddings: bool = True) -> Model:
    """AdMul with its own encoder. It predicts from Docs and learns from Examples."""
    return Model("admul", _forward, shims=[AdmulShim(_loss_weights(loss), freeze_embeddings)])


@registry.architectures("admul.AdMulListener.v1")
def build_admul_listener(tok2vec: Model, loss: dict[str, Any] | None = None) -> Model:
    """AdMul's heads and losses on an encoder that is shared with other pipes."""
    listener.check_is_listener(tok2vec)
    shim = listener.ListenerShim(_loss_weights(loss), freeze_embeddings=False)
    return Model(
        "admul_listener", listener.forward, init=listener.initialize, layers=[tok2vec], shims=[shim]
    )


def _forward(model: Model, batch: Any, is_train: bool) -> tuple[Any, Callable]:
    shim: Any = model.shims[0]
    # The loss and its backward pass stay in torch, so nothing is left to backpropagate.
    return (shim.learn(batch) if is_train else shim.predict(batch)), lambda _: []


def _loss_weights(settings: dict[str, Any] | None) -> LossWeights:
    names = [field.name for field in fields(LossWeights)]
    for name in settings or {}:
        if name not in names:
            raise AdmulError(f"There is no loss weight '{name}'. Choose from {', '.join(names)}.")
    return LossWeights(**(settings or {}))
