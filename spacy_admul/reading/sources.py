"""From the paths that the user typed to the files to read."""

import logging
import stat
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from spacy_admul.errors import AdmulError
from spacy_admul.files.folders import PARTIAL_SUFFIX as PARTIAL_SUFFIX
from spacy_admul.files.folders import RUN_SUFFIX, beside, walk
from spacy_admul.files.problems import require_extra
from spacy_admul.files.values import valid_text
from spacy_admul.reading.entries import Source

logger = logging.getLogger(__name__)

FORMATS = (
    "text",
    "csv",
    "tsv",
    "xlsx",
    "jsonl",
    "json",
    "parquet",
    "docx",
    "pdf",
    "conllu",
    "spacy",
)
_BY_SUFFIX = {f".{name}": name for name in FORMATS} | {
    ".txt": "text",
    ".md": "text",
    ".ndjson": "jsonl",
}


def find_sources(
    inputs: Sequence[Path], input_format: str | None = None, exclude: Collection[Path] = ()
) -> list[Source]:
    """The files that `inputs` name or hold, in order. "-" is standard input."""
    if input_format is not None:
        named = _BY_SUFFIX.get("." + input_format.lower().lstrip("."))
        if named is None:
            raise AdmulError(
                f"--input-format is one of {', '.join(FORMATS)}, not {input_format!r}."
            )
        input_format = named
    sources = []
    for path in inputs:
        if str(path) == "-":
            sources.append(Source("standard input", "stdin", input_format or "text"))
        elif path.is_dir():
            sources += _in_folder(path, input_format, exclude)
        elif not path.exists():
            raise AdmulError(f"There is no file or folder {path}. To tag a text, use --text.")
        elif found := input_format or _BY_SUFFIX.get(path.suffix.lower()):
            sources.append(_file(path, path.name, found))
        else:
            raise AdmulError(
                f"{path}: the readable extensions are {', '.join(sorted(_BY_SUFFIX))}. "
                "Save it as one of those, or name its format with --input-format."
            )
    if any(source.format == "parquet" for source in sources):
        require_extra("pyarrow", "parquet", "Reading Parquet")
    repeated = [name for name, n in Counter(source.id for source in sources).items() if n > 1]
    if repeated:
        logger.warning(
            f"Several inputs are called {repeated[0]}, so ids may repeat. "
            "Name a folder that holds them all to tell them apart."
        )
    return sources


def typed_sources(texts: Sequence[str]) -> list[Source]:
    """The texts of `--text`."""
    ids = ["text"] if len(texts) == 1 else [f"text:{n}" for n in range(1, len(texts) + 1)]
    return [
        Source("--text", i, "text", text=valid_text(t)) for i, t in zip(ids, texts, strict=True)
    ]


def _file(path: Path, relative: str, file_format: str) -> Source:
    status = path.stat()
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return Source(valid_text(str(path)), valid_text(relative), file_format, path, size)


def _in_folder(folder: Path, input_format: str | None, exclude: Collection[Path]) -> list[Source]:
    sources, left_out = [], []
    for path in walk(folder):
        if any(path.name == other.name and path.samefile(other) for other in exclude):
            continue
        relative = path.relative_to(folder).as_posix()
        found = input_format or _BY_SUFFIX.get(path.suffix.lower())
        if found and (input_format or found != "json") and not beside(path, RUN_SUFFIX).exists():
            sources.append(_file(path, relative, found))
        else:
            left_out.append(relative)
    if left_out:
        logger.warning(
            f"Left out of {folder}, as earlier results or not in a readable format "
            f"({len(left_out):,}): {', '.join(left_out[:5])}{', …' * (len(left_out) > 5)}"
        )
    if not sources:
        raise AdmulError(f"{folder} holds no file that ends in {', '.join(sorted(_BY_SUFFIX))}.")
    return sources
