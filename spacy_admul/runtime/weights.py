"""The weights folder: a description, a tokenizer and safetensors. Nothing in it is code."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from spacy_admul.errors import AdmulError
from spacy_admul.runtime import hub
from spacy_admul.runtime.quantise import dequantise

FORMAT_VERSION = 1
SHIPPED = ("fast", "accurate")
# In place of an encoder's name, for heads that were trained on another pipe's vectors.
LISTENER = "listener"
DESCRIPTION_FILE, TENSORS_FILE, TOKENIZER_FILE = "admul.json", "model.safetensors", "tokenizer.json"
# A copy of the encoder that an adapter belongs to, for use without the hub.
BASE_FILE = "encoder.safetensors"
_ADAPTER_A, _ADAPTER_B = ".lora_A.default.weight", ".lora_B.default.weight"


@dataclass
class Description:
    encoder: str
    revision: str | None
    encoder_config: dict[str, Any]
    lang: str = "en"
    window: int = 128
    lora: dict[str, Any] | None = None
    # The pair form's settings, or None for one pass.
    pair: dict[str, Any] | None = None
    projection: int | None = None
    tasks: list[str] = field(default_factory=lambda: ["sense"])
    has_novelty: bool = False
    has_word_classes: bool = False
    # Whether the activations' outliers have been measured, which makes int8 a safe default.
    has_spreads: bool = False
    # The score is sigmoid(slope * logit + intercept).
    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    # What the model card is made from: recipe, data and scores.
    records: dict[str, Any] = field(default_factory=dict)


@dataclass
class Weights:
    """`tensors` are named as in `AdMul.state_dict`. With LoRA they leave out the frozen encoder."""

    description: Description
    tensors: dict[str, Tensor]
    tokenizer: str
    folder: Path | None = None

    @classmethod
    def load(cls, name: str | Path) -> "Weights":
        """Read shipped weights by name, or a folder."""
        folder = Path(__file__).parents[1] / "weights" / name if name in SHIPPED else Path(name)
        folder = folder.expanduser().absolute()
        files = {}
        for file in (DESCRIPTION_FILE, TOKENIZER_FILE, TENSORS_FILE):
            if not (folder / file).is_file():
                problem = f"it has no {file}" if folder.is_dir() else "there is no such folder"
                raise AdmulError(
                    f"Can't load weights from '{name}': {problem}. "
                    "Use 'fast', 'accurate' or a folder that training wrote."
                )
            files[file] = (folder / file).read_bytes()
        return replace(cls.from_files(files, str(folder)), folder=folder)

    @classmethod
    def from_files(cls, files: dict[str, bytes], source: str) -> "Weights":
        file = DESCRIPTION_FILE
        try:
            settings = json.loads(files[file])
            if (version := settings.pop("format_version")) > FORMAT_VERSION:
                raise AdmulError(
                    f"The weights in {source} have format version {version}, and this "
                    f"spacy-admul reads up to {FORMAT_VERSION}. Upgrade spacy-admul."
                )
            description = Description(**settings)
            file = TOKENIZER_FILE
            tokenizer = files[file].decode("utf-8")
            file = TENSORS_FILE
            return cls(description, safetensors.torch.load(files[file]), tokenizer)
        except AdmulError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
            raise AdmulError(f"{file} in {source} is damaged or cut short: {error}") from error

    def to_files(self) -> dict[str, bytes]:
        settings = {"format_version": FORMAT_VERSION, **asdict(self.description)}
        return {
            TENSORS_FILE: safetensors.torch.save(self.tensors),
            TOKENIZER_FILE: self.tokenizer.encode("utf-8"),
            DESCRIPTION_FILE: (json.dumps(settings, indent=1) + "\n").encode("utf-8"),
        }

    def save(self, folder: Path, *, with_base: bool = False) -> None:
        """`with_base` copies in an adapter's encoder, so that the folder needs no hub."""
        folder.mkdir(parents=True, exist_ok=True)
        if with_base and self.description.lora:
            base = self.base_file()
            if not ((folder / BASE_FILE).exists() and base.samefile(folder / BASE_FILE)):
                shutil.copyfile(base, folder / BASE_FILE)
        for name, content in self.to_files().items():
            (folder / name).write_bytes(content)

    @cached_property
    def digest(self) -> str:
        """Identifies the tensors and the encoder that they belong to."""
        hasher = hashlib.sha256(f"{self.description.encoder}@{self.description.revision}".encode())
        for name, tensor in sorted(self.tensors.items()):
            hasher.update(name.encode())
            hasher.update(tensor.contiguous().view(torch.uint8).numpy().data)
        return hasher.hexdigest()

    def base_file(self) -> Path:
        if self.folder and (self.folder / BASE_FILE).is_file():
            return self.folder / BASE_FILE
        return hub.encoder_file(self.description.encoder, self.description.revision)

    def state(self, *, merge: bool = True) -> dict[str, Tensor]:
        """Every tensor of the model in float32. Without `merge`, adapters are left beside it."""
        state = dequantise(self.tensors)
        lora = self.description.lora
        if not lora:
            return state
        base = hub.read_encoder(self.base_file())
        state |= {f"encoder.{name}": tensor for name, tensor in base.items()}
        if merge:
            for layer in [n.removesuffix(_ADAPTER_A) for n in state if n.endswith(_ADAPTER_A)]:
                state[f"{layer}.weight"] = state[f"{layer}.weight"].addmm(
                    state.pop(layer + _ADAPTER_B),
                    state.pop(layer + _ADAPTER_A),
                    alpha=lora["alpha"] / lora["rank"],
                )
        return state
