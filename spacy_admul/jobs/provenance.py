"""What a run's results depend on: checked by `--resume`, and saved beside each output."""

import hashlib
import platform
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from spacy_admul import __version__
from spacy_admul.reading.entries import Source

_LIBRARIES = (
    *("spacy", "torch", "transformers", "tokenizers", "onnxruntime"),
    *("lemminflect", "simplemma", "pypdf", "python-docx"),
)
_COUNTS = ("texts", "words", "metaphors", "repaired", "skipped", "unmatched", "without_meta")


def describe_inputs(sources: Sequence[Source]) -> list[dict[str, Any]]:
    return [{"id": s.id, "format": s.format, "sha256": _digest(s)} for s in sources]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(source: Source) -> str | None:
    """None for a pipe, which can be read only once."""
    if source.text is not None:
        return hashlib.sha256(source.text.encode()).hexdigest()
    return file_digest(source.path) if source.path and source.path.is_file() else None


def describe_run(
    settings: dict[str, Any], inputs: list[dict[str, Any]], counts: Counter[str]
) -> dict[str, Any]:
    versions = {"spacy-admul": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return {
        "versions": versions,
        "settings": {name: value for name, value in settings.items() if name != "version"},
        "counts": {name: counts[name] for name in _COUNTS},
        "inputs": inputs,
    }
