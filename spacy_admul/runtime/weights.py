"""The weights folder: a description, a tokenizer and safetensors. Nothing in it is code."""

import hashlib
import json
import shutil
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from spacy_admul.errors import AdmulError
from spacy_admul.lexical.word_labels import WordLabels, lexicon_language
from spacy_admul.places import SHIPPED_PREFIX
from spacy_admul.runtime import hub
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.quantise import dequantise

SHIPPED = ("fast", "accurate", "multilingual")
_SHIPPED_FOLDER = Path(__file__).absolute().parents[1] / "weights"
DESCRIPTION_FILE, TENSORS_FILE, TOKENIZER_FILE = "admul.json", "model.safetensors", "tokenizer.json"
LEXICONS_FILE = "lexicons.json"
# A copy of the encoder that an adapter belongs to, for use without the hub.
BASE_FILE = "encoder.safetensors"
# A larger tokenizer is left out of an adapter that is published.
_LARGEST_TOKENIZER_BYTES = 5_000_000
_ADAPTER_A, _ADAPTER_B = ".lora_A.default.weight", ".lora_B.default.weight"


def name_for(folder: Path) -> str:
    """What a user types to mean this folder."""
    return f"./{folder}" if str(folder) in SHIPPED else str(folder)


@dataclass
class Weights:
    """`tensors` are named as in `AdMul.state_dict`. With LoRA they leave out the frozen encoder."""

    description: Description
    tensors: dict[str, Tensor]
    own_tokenizer: str | None
    """An adapter may leave it to its encoder."""
    folder: Path | None = None
    lexicons: dict[str, WordLabels] = field(default_factory=dict)
    """By `lexicon_name`: words whose labels are known, whatever the output's head says."""

    @classmethod
    def load(cls, name: str | Path) -> Weights:
        """Read shipped weights by name, or a folder. A Path is always a folder."""
        if isinstance(name, Path) or name.removeprefix(SHIPPED_PREFIX) not in SHIPPED:
            return cls._read(Path(name), name)
        shipped = cls._read(_SHIPPED_FOLDER / name.split(":")[-1], name)
        if name not in SHIPPED or not Path(name, DESCRIPTION_FILE).exists():
            return shipped
        local = cls._read(Path(name), name)
        if (local.digest, local.description) != (shipped.digest, shipped.description):
            raise AdmulError(
                f"The weights '{name}' could be the shipped ones, or the folder of that name here. "
                f"Write './{name}' for the folder, or '{SHIPPED_PREFIX}{name}'."
            )
        return local

    @classmethod
    def _read(cls, folder: Path, name: str | Path) -> Weights:
        folder = folder.expanduser().absolute()
        files = {}
        for file in (DESCRIPTION_FILE, TENSORS_FILE):
            if not (folder / file).is_file():
                problem = f"it has no {file}" if folder.is_dir() else "there is no such folder"
                raise AdmulError(
                    f"Can't load weights from '{name}': {problem}. "
                    "Use 'fast', 'accurate', 'multilingual' or a folder that training wrote."
                )
            files[file] = (folder / file).read_bytes()
        for file in (TOKENIZER_FILE, LEXICONS_FILE):
            if (folder / file).is_file():
                files[file] = (folder / file).read_bytes()
        return replace(cls.from_files(files, str(folder)), folder=folder)

    @classmethod
    def from_files(cls, files: dict[str, bytes], source: str) -> Weights:
        file = DESCRIPTION_FILE
        try:
            description = Description.from_json(json.loads(files[file]), source)
            file = LEXICONS_FILE
            lexicons = {n: WordLabels(e) for n, e in json.loads(files.get(file, b"{}")).items()}
            file = TOKENIZER_FILE
            if file not in files and not description.lora:
                raise AdmulError(f"Can't load weights from '{source}': it has no {file}.")
            tokenizer = files[file].decode("utf-8") if file in files else None
            file = TENSORS_FILE
            return cls(description, safetensors.torch.load(files[file]), tokenizer, None, lexicons)
        except AdmulError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
            raise AdmulError(f"{file} in {source} is damaged or cut short: {error}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        # torch would send a worker each tensor as an open file, and a fork server takes few.
        return _unpickle, (self.to_files(), self.folder)

    @property
    def tokenizer(self) -> str:
        if self.own_tokenizer is not None:
            return self.own_tokenizer
        return self._encoder_file(TOKENIZER_FILE).read_text("utf-8")

    def without_large_tokenizer(self) -> Weights:
        """Only a pinned revision is sure to give the same one again."""
        is_large = len((self.own_tokenizer or "").encode()) > _LARGEST_TOKENIZER_BYTES
        can_fetch = self.description.lora and self.description.revision
        return replace(self, own_tokenizer=None) if is_large and can_fetch else self

    def lexicon_name(self, output: str, lang: str) -> str:
        """Such as "domain", or "domain.de" where that isn't the weights' first language."""
        return output if lang == lexicon_language(self.description.lang) else f"{output}.{lang}"

    def to_files(self) -> dict[str, bytes]:
        own = {} if self.own_tokenizer is None else {TOKENIZER_FILE: self.own_tokenizer.encode()}
        return own | {
            TENSORS_FILE: safetensors.torch.save(self.tensors),
            DESCRIPTION_FILE: (json.dumps(self.description.to_json(), indent=1) + "\n").encode(),
            LEXICONS_FILE: self._lexicons_json(),
        }

    def _lexicons_json(self) -> bytes:
        entries = {name: lexicon.entries for name, lexicon in self.lexicons.items()}
        return json.dumps(entries, separators=(",", ":"), sort_keys=True).encode()

    def save(self, folder: Path, *, with_base: bool = False) -> None:
        """`with_base` copies in an adapter's encoder and tokenizer, for use without the hub."""
        folder.mkdir(parents=True, exist_ok=True)
        files = self.to_files()
        if with_base and self.description.lora:
            files[TOKENIZER_FILE] = self.tokenizer.encode()
            base = self.base_file()
            if not ((folder / BASE_FILE).exists() and base.samefile(folder / BASE_FILE)):
                shutil.copyfile(base, folder / BASE_FILE)
        if TOKENIZER_FILE not in files:
            (folder / TOKENIZER_FILE).unlink(missing_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)

    @cached_property
    def digest(self) -> str:
        """Identifies the tensors, the encoder that they belong to, and the lexicons."""
        hasher = hashlib.sha256(f"{self.description.encoder}@{self.description.revision}".encode())
        for name, tensor in sorted(self.tensors.items()):
            hasher.update(name.encode())
            hasher.update(tensor.contiguous().view(torch.uint8).numpy().data)
        if self.lexicons:
            hasher.update(self._lexicons_json())
        return hasher.hexdigest()

    @property
    def own_base_file(self) -> Path | None:
        path = self.folder and self.folder / BASE_FILE
        return path if path and path.is_file() else None

    def base_file(self) -> Path:
        return self.own_base_file or self._encoder_file(TENSORS_FILE)

    def _encoder_file(self, file: str) -> Path:
        advice = "save a pipeline with them: `nlp.to_disk(DIR)` makes DIR/admul a complete copy"
        if self.folder and self.folder.parent == _SHIPPED_FOLDER:
            advice = f"run `spacy-admul fetch {self.folder.name} --to DIR`"
        described = self.description
        return hub.encoder_file(described.encoder, described.revision, file, advice=advice)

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


def _unpickle(files: dict[str, bytes], folder: Path | None) -> Weights:
    return replace(Weights.from_files(files, "the pickle"), folder=folder)
