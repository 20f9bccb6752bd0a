"""The one way to walk a folder."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

from spacy_admul.files.account import note
from spacy_admul.files.plain_values import valid_text

# What `predict` keeps beside an output: its settings, and its work so far.
RUN_SUFFIX = ".run.json"
PARTIAL_SUFFIX = ".partial"


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def is_litter(name: str) -> bool:
    """Hidden files, Office's lock files, what a Mac adds to archives, and our own."""
    return name.startswith((".", "~$", "__MACOSX")) or name.endswith((RUN_SUFFIX, PARTIAL_SUFFIX))


def walk(folder: Path) -> Iterator[Path]:
    """The files below `folder` in the order of their names, without litter."""
    for name in sorted(os.listdir(folder)):
        if is_litter(name):
            continue
        path = folder / name
        if path.is_file():
            yield path
        elif not path.is_dir():
            note("file", "left out as a broken link, a pipe or a device", valid_text(str(path)))
        elif path.is_symlink():
            # It could lead in a circle, or to files that are read already.
            note("linked folder", "left out; name a link to have it read", valid_text(str(path)))
        else:
            yield from walk(path)


def leave_out(path: PurePath, reason: str = "as this type can't be read") -> None:
    """Count a file that was found and isn't read, by its type."""
    kind = valid_text(path.suffix.lower()) or "extensionless"
    note(f"{kind} file", f"left out {reason}", valid_text(str(path)))
