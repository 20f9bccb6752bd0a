"""From the paths that the user typed to the files to read."""

import logging
import stat
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.folders import RUN_SUFFIX, beside, leave_out, walk
from spacy_admul.files.plain_values import valid_text
from spacy_admul.files.problems import require_extra
from spacy_admul.reading.archives import list_zip
from spacy_admul.reading.entries import Source

logger = logging.getLogger(__name__)

_MAIN_FORMATS = ("text", "csv", "tsv", "xlsx", "jsonl", "parquet", "docx", "pdf", "conllu", "spacy")
_MAIN_SUFFIXES = {f".{name}": name for name in _MAIN_FORMATS} | {
    ".txt": "text",
    ".md": "markdown",
    ".ndjson": "jsonl",
}
# Beside files with a main extension, any others are often an index, settings or a second copy.
_SIDE_FORMATS = ("json", "html", "xml", "srt", "vtt")
FORMATS = (*_MAIN_FORMATS, "markdown", *_SIDE_FORMATS)
_BY_SUFFIX = {f".{name}": name for name in FORMATS} | _MAIN_SUFFIXES
_BY_SUFFIX |= {".htm": "html", ".xhtml": "html", ".tei": "xml"}
_ALL = "all"
_ZIP = "zip"
_READABLE = f"{', '.join(sorted(_BY_SUFFIX))}, each also with .gz, and .zip"


def find_sources(
    inputs: Sequence[Path], input_format: str | None = None, exclude: Collection[Path] = ()
) -> list[Source]:
    """The files that `inputs` name or hold, in order. "-" is standard input."""
    with_side = input_format is not None and input_format.lower() == _ALL
    forced = None if with_side or input_format is None else _named_format(input_format)
    sources = []
    for path in inputs:
        if str(path) == "-":
            sources.append(Source("standard input", "stdin", forced or "text"))
        elif path.is_dir():
            sources += _some(_chosen(_in_folder(path, exclude), forced, with_side), path)
        elif not path.exists():
            raise AdmulError(f"There is no file or folder {path}. To tag a text, use --text.")
        elif (source := _file(path, path.name)).format == _ZIP:
            sources += _some(_chosen(_in_zip(path, ""), forced, with_side), path)
        elif forced or source.format:
            sources.append(replace(source, format=forced or source.format))
        else:
            raise AdmulError(
                f"{path}: the readable extensions are {_READABLE}. "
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


def _named_format(name: str) -> str:
    found = _BY_SUFFIX.get("." + name.lower().lstrip("."))
    if found is None:
        raise AdmulError(f"--input-format is one of {', '.join(FORMATS)} or {_ALL}, not {name!r}.")
    return found


def _source(name: PurePath, relative: str, path: Path, size: int, member: str | None) -> Source:
    """Its format is empty if its extension gives none."""
    suffix = name.suffix.lower()
    gzipped = suffix == ".gz"
    found = _BY_SUFFIX.get(PurePath(name.stem).suffix.lower() if gzipped else suffix, "")
    found = _ZIP if suffix == ".zip" else found
    return Source(
        valid_text(str(name)), valid_text(relative), found, path, size, None, member, gzipped
    )


def _file(path: Path, relative: str) -> Source:
    status = path.stat()
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return _source(path, relative, path, size, None)


def _in_folder(folder: Path, exclude: Collection[Path]) -> list[Source]:
    found = []
    for path in walk(folder):
        if beside(path, RUN_SUFFIX).exists():
            note("file", "left out as earlier results", valid_text(str(path)))
        elif not any(path.name == other.name and path.samefile(other) for other in exclude):
            found.append(_file(path, path.relative_to(folder).as_posix()))
    return found


def _in_zip(path: Path, id_prefix: str) -> list[Source]:
    found = []
    for member, size in list_zip(path).items():
        source = _source(path / member, f"{id_prefix}{member}", path, size, str(member))
        if source.format == _ZIP:
            leave_out(path / member, "of a zip, as archives are read one level deep; unpack it")
        else:
            found.append(source)
    return found


def _some(sources: list[Source], place: Path) -> list[Source]:
    if not sources:
        raise AdmulError(f"{place} holds no file with a readable extension: {_READABLE}.")
    return sources


def _is_main(source: Source) -> bool:
    return PurePath(source.name).suffix.lower() in _MAIN_SUFFIXES


def _chosen(found: list[Source], forced: str | None, with_side: bool) -> list[Source]:
    """Which of the files in a folder or a zip are read."""
    if forced in _SIDE_FORMATS and any(source.format == forced for source in found):
        wanted = [source.format == forced for source in found]
        reason = f"by --input-format {forced}"
    else:
        takes_all = with_side or forced or not any(map(_is_main, found))
        wanted = [bool(forced or s.format) if takes_all else _is_main(s) for s in found]
        reason = f"beside other formats; --input-format {_ALL} reads them too"
    sources = []
    for source, is_wanted in zip(found, wanted, strict=True):
        if not is_wanted and source.format:
            leave_out(PurePath(source.name), reason)
        elif not is_wanted:
            leave_out(PurePath(source.name))
        elif source.format == _ZIP and source.path:
            sources += _chosen(_in_zip(source.path, f"{source.id}/"), forced, with_side)
        else:
            sources.append(replace(source, format=forced or source.format))
    return sources
