"""Any weights in int8. Merging and converting a large encoder takes seconds, so it is kept."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from spacy_admul.files.staging import staged
from spacy_admul.places import cache_folder
from spacy_admul.runtime.quantise import quantise
from spacy_admul.runtime.weights import Weights


def int8_tensors(weights: Weights) -> dict[str, Tensor]:
    if not weights.description.lora:
        return quantise(weights.tensors)
    cache = cache_folder()
    for folder in filter(None, (weights.folder, cache)):
        with suppress(OSError, SafetensorError):
            return safetensors.torch.load_file(folder / _file_name(weights))
    tensors = quantise(weights.state())
    # A read-only or full disk only costs time.
    with suppress(OSError, SafetensorError):
        _store(tensors, weights, cache)
    return tensors


def prepare(weights: Weights, folder: Path | None) -> None:
    """Fill the caches; or make `folder` all that the weights need, on any device."""
    weights = replace(weights, own_tokenizer=weights.tokenizer)
    tensors = int8_tensors(weights)
    if folder:
        weights.save(folder, with_base=True)
        _store(tensors, weights, folder)


def _store(tensors: dict[str, Tensor], weights: Weights, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with staged(folder / _file_name(weights)) as draft:
        draft.write_bytes(safetensors.torch.save(tensors))


def _file_name(weights: Weights) -> str:
    return f"int8-{weights.digest[:16]}.safetensors"
