"""AdMul's heads on the vectors of another pipe, such as a `transformer`."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, to_numpy
from torch import nn

from spacy_admul.errors import AdmulError
from spacy_admul.model.heads import Heads
from spacy_admul.pipeline.shim import AdmulShim
from spacy_admul.runtime.description import LISTENER, Description
from spacy_admul.runtime.weights import Weights


class ListenerShim(AdmulShim):
    """Its weights are the heads alone. The encoder is saved and updated by its own pipe."""

    def start_fresh(self, width: int) -> None:
        config = {"model_type": LISTENER, "hidden_size": width}
        self.set_weights(Weights(Description(LISTENER, None, config), {}, ""))
        self.start_training(nn.ModuleDict({"heads": Heads(width, tasks=self.lessons.loss.tasks)}))

    @property
    def weights(self) -> Weights:
        if self._weights is None:
            raise AdmulError("A detector with a listener has no weights until it is initialized.")
        return self._weights

    def _teacher(self) -> None:
        """The start weights' encoder is another pipe's, and moves on with it."""

    def _trainable_module(self) -> nn.Module:
        description = self.weights.description
        heads = Heads(
            description.encoder_config["hidden_size"], description.outputs, description.tasks
        )
        module = nn.ModuleDict({"heads": heads})
        module.load_state_dict(self.weights.state())
        return module

    def predict_from(self, states: np.ndarray) -> np.ndarray:
        tensors = self.snapshot().tensors
        weight, bias = (tensors[f"heads.tagger.{part}"].numpy() for part in ("weight", "bias"))
        return states @ weight.T + bias

    def learn_from(self, states: np.ndarray, examples: Sequence[Example]) -> tuple[float, Any]:
        """The loss, and its gradient with respect to `states`."""
        trainer = self.start_training()
        inputs = torch.tensor(states, device=trainer.device, requires_grad=True)
        heads: Heads = trainer.module.heads
        targets = self._targets(examples).select(slice(None), trainer.device)
        loss = trainer.backward([examples], lambda _: self._loss(heads, inputs, targets, inputs))
        if inputs.grad is None:
            return loss, np.zeros_like(states)
        return loss, inputs.grad.cpu().numpy() / trainer.loss_scale


def initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    widths = [node.maybe_get_dim("nO") for node in _listeners(model) if "nO" in node.dim_names]
    width = next(filter(None, widths), None)
    if width is None:
        raise AdmulError(
            "The detector's listener needs a `transformer` or `tok2vec` pipe before it."
        )
    cast(ListenerShim, model.shims[0]).start_fresh(width)


def forward(model: Model, batch: Any, is_train: bool) -> tuple[Any, Callable]:
    shim = cast(ListenerShim, model.shims[0])
    docs = [example.predicted for example in batch] if is_train else batch
    if not any(map(len, docs)):
        return np.zeros((0, shim.weights.description.width), np.float32), lambda _: []
    vectors, backprop_vectors = model.layers[0](docs, is_train)
    states = np.concatenate([to_numpy(v) for v, doc in zip(vectors, docs, strict=True) if len(doc)])
    _check_all_were_read(docs, states)
    if not is_train:
        return shim.predict_from(states), lambda _: []
    loss, gradient = shim.learn_from(states, batch)
    parts: list[Any] = np.split(gradient, np.cumsum([len(doc) for doc in docs])[:-1])
    return loss, lambda _: backprop_vectors([model.ops.asarray(part) for part in parts])


def check_is_listener(tok2vec: Model) -> None:
    if not _listeners(tok2vec) or any(node.param_names or node.shims for node in tok2vec.walk()):
        raise AdmulError(
            "admul.AdMulListener.v1 takes a listener as its tok2vec. "
            "To give the detector an encoder of its own, use admul.AdMul.v1."
        )


def _listeners(model: Model) -> list[Model]:
    return [node for node in model.walk() if hasattr(node, "upstream_name")]


def _check_all_were_read(docs: Sequence[Doc], states: np.ndarray) -> None:
    """Listeners give zeros for what their pipe skipped or cut off, without saying so."""
    is_alpha = np.concatenate([doc.to_array("IS_ALPHA") for doc in docs]).astype(bool)
    if n_unread := np.count_nonzero(is_alpha & ~states.any(axis=1)):
        raise AdmulError(
            f"The detector's listener got no vector for {n_unread:,} words. Either its upstream "
            "pipe didn't run, or that pipe's windows are too long for its encoder and were cut."
        )
