"""Between stored weights and the torch module."""

from dataclasses import replace
from typing import Any

from torch import Tensor

from spacy_admul.errors import AdmulError
from spacy_admul.model import encoders
from spacy_admul.model.admul import AdMul
from spacy_admul.model.heads import Heads
from spacy_admul.model.inputs import PieceSplitter
from spacy_admul.model.pairs import PAIR_WINDOW, PairSplitter
from spacy_admul.runtime.description import LISTENER, Description
from spacy_admul.runtime.weights import Weights


def from_encoder(
    name: str,
    *,
    tasks: list[str],
    revision: str | None = None,
    overrides: dict[str, Any] | None = None,
    lora: dict[str, Any] | None = None,
    pair: dict[str, Any] | None = None,
    projection: int | None = None,
) -> tuple[AdMul, Weights]:
    """A pretrained encoder with fresh heads."""
    if pair is not None and set(pair) - {"marked"}:
        raise AdmulError(f"The pair form has one setting, 'marked', but got {pair}.")
    encoder, tokenizer = encoders.load_pretrained(name, revision, overrides or {})
    settings = encoder.config.to_diff_dict()
    description = Description(
        name, revision, settings, lora=lora, pair=pair, projection=projection, tasks=tasks
    )
    if pair is not None:
        description.window = PAIR_WINDOW
        description.projection = projection or encoder.config.hidden_size
    description.window = min(description.window, settings.get("max_position_embeddings", 512) - 4)
    if lora:
        encoders.add_lora(encoder, **lora)
    return _assemble(encoder, description), Weights(description, {}, tokenizer)


def from_weights(weights: Weights, *, trainable: bool) -> AdMul:
    """For training, an adapter stays apart from its encoder; for tagging, it is merged in."""
    description = weights.description
    if description.encoder == LISTENER:
        raise AdmulError("These weights listen to another pipe. Load their whole pipeline instead.")
    state = weights.state(merge=not trainable)
    encoder = encoders.rebuild(description.encoder_config, _under("encoder.", state))
    if trainable and description.lora:
        encoders.add_lora(encoder, **description.lora)
        adapters = {n: t for n, t in _under("encoder.", state).items() if ".lora_" in n}
        encoder.load_state_dict(adapters, strict=False)
    module = _assemble(encoder, description)
    module.heads.load_state_dict(_under("heads.", state))
    return module


def make_splitter(weights: Weights) -> PieceSplitter:
    description = weights.description
    english = description.lang == "en"
    if description.pair is None:
        return PieceSplitter(weights.tokenizer, description.window, english=english)
    return PairSplitter(weights.tokenizer, description.window, english=english, **description.pair)


def snapshot(module: AdMul, weights: Weights) -> Weights:
    """`weights` with the module's present tensors."""
    tensors = {
        name: tensor.detach().to("cpu", copy=True).contiguous()
        for name, tensor in module.state_dict().items()
        if not weights.description.lora or ".lora_" in name or name.startswith("heads.")
    }
    return replace(weights, tensors=tensors)


def _assemble(encoder: Any, description: Description) -> AdMul:
    pairs = description.pair is not None
    width = encoder.config.hidden_size
    heads = Heads(
        width, description.outputs, description.tasks, description.projection, squash=pairs
    )
    return AdMul(encoder, heads, pairs=pairs)


def _under(prefix: str, state: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): t for name, t in state.items() if name.startswith(prefix)}
