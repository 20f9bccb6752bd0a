"""The pretrained encoder under an adapter: the only thing that tagging ever downloads."""

import sys
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from spacy_admul.errors import AdmulError


def encoder_file(name: str, revision: str | None, file: str, *, advice: str) -> Path:
    """A file of the encoder: in a folder, in the Hugging Face cache, or downloaded into it.

    `advice` tells a user who is offline what to do where there is a network.
    """
    if Path(name).is_dir():
        return Path(name) / file
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub import try_to_load_from_cache as from_cache

    cached = from_cache(name, file, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # The download retries for a long time; this fails at once when there is no network.
        size = get_hf_file_metadata(hf_hub_url(name, file, revision=revision), timeout=5).size
        print(f"Downloading {name}/{file} ({(size or 0) / 1e6:,.0f} MB), once.", file=sys.stderr)
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:  # The hub's client and its HTTP library share no base class.
        raise AdmulError(
            f"These weights need {file} of the encoder {name}, which isn't cached and can't be "
            f"downloaded ({error}). Where there is a network, {advice}. For English, the "
            "weights 'fast' work offline."
        ) from error


def read_encoder(path: Path) -> dict[str, Tensor]:
    """A checkpoint's tensors in float32, without the prefix that a masked-word model adds."""
    try:
        tensors = safetensors.torch.load_file(path)
    except SafetensorError as error:
        raise AdmulError(f"{path} is damaged or cut short: {error}") from error
    prefix = next(
        (name.partition("embeddings.")[0] for name in tensors if "embeddings." in name), ""
    )
    return {
        _modern_name(name.removeprefix(prefix)): tensor.float()
        for name, tensor in tensors.items()
        if name.startswith(prefix)
    }


def _modern_name(name: str) -> str:
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
