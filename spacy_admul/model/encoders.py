"""Hugging Face encoders. Their classes take seconds to import, so that happens on demand."""

from typing import Any

import torch
from torch import Tensor

from spacy_admul.errors import AdmulError
from spacy_admul.model.admul import BERT_FAMILY

# By default, Transformers would fetch compiled kernels from the hub and run them on a GPU.
NO_HUB_CODE: dict[str, Any] = {"use_kernels": False}


def load_pretrained(name: str, revision: str | None, overrides: dict[str, Any]) -> tuple[Any, str]:
    """An encoder from the hub or a folder, and its tokenizer as JSON."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    try:
        config = AutoConfig.from_pretrained(name, revision=revision, **overrides)
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        encoder = AutoModel.from_pretrained(
            name, revision=revision, config=config, **NO_HUB_CODE, **_settings(config)
        )
    except (OSError, ValueError) as error:
        raise AdmulError(f"Can't load the encoder '{name}': {error}") from error
    return encoder, tokenizer.backend_tokenizer.to_str()


def rebuild(settings: dict[str, Any], state: dict[str, Tensor]) -> Any:
    """An encoder from its stored configuration and weights."""
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    config = AutoConfig.for_model(**settings)
    with no_init_weights():
        encoder = AutoModel.from_config(config, **_settings(config))
    encoder.load_state_dict({name: state[name] for name in encoder.state_dict()}, assign=True)
    return encoder


def add_lora(encoder: Any, *, rank: int, alpha: int, first_layer: int = 0) -> None:
    """Freeze the encoder, and give each linear layer from `first_layer` up an adapter."""
    from peft import LoraConfig, inject_adapter_in_model

    def depth(name: str) -> int:
        return next((int(part) for part in name.split(".") if part.isdigit()), -1)

    targets = [
        name
        for name, layer in encoder.named_modules()
        if isinstance(layer, torch.nn.Linear) and depth(name) >= first_layer
    ]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets), encoder)
    for name in targets:
        # Autocast picks the type; peft's own cast would copy every activation twice.
        encoder.get_submodule(name).cast_input_dtype_enabled = False


def _settings(config: Any) -> dict[str, Any]:
    # A stored configuration could name a kernel on the hub as its attention.
    config._attn_implementation = None
    without_pooler = {"add_pooling_layer": False} if config.model_type in BERT_FAMILY else {}
    return {"dtype": torch.float32, **without_pooler}
