"""The thinc models that a config can name."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, cast

from spacy.util import registry
from thinc.api import Model

from spacy_admul.errors import AdmulError
from spacy_admul.model.heads import LossWeights
from spacy_admul.outputs import METAPHOR, STANDARD, Output
from spacy_admul.pipeline import listener
from spacy_admul.pipeline.shim import AdmulShim, Lessons

Settings = dict[str, Any]


@registry.architectures("admul.AdMul.v1")
def build_admul(
    loss: Settings | None = None,
    freeze_embeddings: bool = True,
    outputs: dict[str, Settings] | None = None,
) -> Model:
    """AdMul with its own encoder. It predicts from Docs and learns from Examples."""
    shim = AdmulShim(_lessons(loss or {}, outputs or {}), freeze_embeddings)
    return Model("admul", _forward, shims=[shim])


@registry.architectures("admul.AdMulListener.v1")
def build_admul_listener(
    tok2vec: Model, loss: Settings | None = None, outputs: dict[str, Settings] | None = None
) -> Model:
    """AdMul's heads and losses on an encoder that is shared with other pipes."""
    listener.check_is_listener(tok2vec)
    shim = listener.ListenerShim(_lessons(loss or {}, outputs or {}), freeze_embeddings=False)
    return Model(
        "admul_listener", listener.forward, init=listener.initialize, layers=[tok2vec], shims=[shim]
    )


def _forward(model: Model, batch: Any, is_train: bool) -> tuple[Any, Callable]:
    shim = cast(AdmulShim, model.shims[0])
    # The loss and its backward pass stay in torch, so nothing is left to backpropagate.
    return (shim.learn(batch) if is_train else shim.predict(batch)), lambda _: []


def _lessons(loss: Settings, declared: dict[str, Settings]) -> Lessons:
    """An output is trained if `loss` gives it a weight. A declared one weighs 1 by default."""
    known = STANDARD | {name: _output(name, settings) for name, settings in declared.items()}
    del known[METAPHOR.name]
    terms = [field.name for field in fields(LossWeights) if field.name != "outputs"]
    for name in loss:
        if name not in (names := [*terms, *known]):
            raise AdmulError(f"There is no loss weight '{name}'. Choose from {', '.join(names)}.")
    weights = {name: loss.get(name, float(name in declared)) for name in known}
    return Lessons(
        LossWeights(outputs=weights, **{name: loss[name] for name in terms if name in loss}),
        [output for name, output in known.items() if weights[name]],
        {name: settings["lexicon"] for name, settings in declared.items() if "lexicon" in settings},
    )


def _output(name: str, settings: Settings) -> Output:
    settings = {key: value for key, value in settings.items() if key != "lexicon"}
    if not name.isidentifier() or name in _TAKEN:
        raise AdmulError(f"'{name}' can't be the name of an output.")
    try:
        return replace(STANDARD[name], **settings) if name in STANDARD else Output(name, **settings)
    except TypeError as error:
        raise AdmulError(f"The output '{name}' has a missing or unknown setting: {error}") from None


# The other fields and loss weights, and the other keys of a metaphor in a record.
_TAKEN = {
    *("metaphor", "rate", "score", "pos", "vivid", "start", "end", "text", "lemma", "sentence"),
    *(field.name for field in fields(LossWeights)),
}
