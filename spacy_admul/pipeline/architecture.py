"""The thinc models that a config can name."""

from collections.abc import Callable
from typing import Any, cast

from spacy.util import registry
from thinc.api import Model

from spacy_admul.pipeline import listener
from spacy_admul.pipeline.lessons import Settings, plan_lessons
from spacy_admul.pipeline.shim import AdmulShim


@registry.architectures("admul.AdMul.v1")
def build_admul(
    loss: Settings | None = None,
    freeze_embeddings: bool = True,
    outputs: dict[str, Settings] | None = None,
) -> Model:
    """AdMul with its own encoder. It predicts from Docs and learns from Examples."""
    shim = AdmulShim(plan_lessons(loss or {}, outputs or {}), freeze_embeddings)
    return Model("admul", _forward, shims=[shim])


@registry.architectures("admul.AdMulListener.v1")
def build_admul_listener(
    tok2vec: Model, loss: Settings | None = None, outputs: dict[str, Settings] | None = None
) -> Model:
    """AdMul's heads and losses on an encoder that is shared with other pipes."""
    listener.check_is_listener(tok2vec)
    shim = listener.ListenerShim(plan_lessons(loss or {}, outputs or {}), freeze_embeddings=False)
    return Model(
        "admul_listener", listener.forward, init=listener.initialize, layers=[tok2vec], shims=[shim]
    )


def _forward(model: Model, batch: Any, is_train: bool) -> tuple[Any, Callable]:
    shim = cast(AdmulShim, model.shims[0])
    # The loss and its backward pass stay in torch, so nothing is left to backpropagate.
    return (shim.learn(batch) if is_train else shim.predict(batch)), lambda _: []
