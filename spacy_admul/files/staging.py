"""Replacing a file only with a complete one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from spacy_admul.errors import AdmulError


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A hidden file with the same extension, which takes the place of `path` on success.

    Each process has its own, and `finished_files` leaves it out.
    """
    draft = path.with_name(f".{path.name}.unfinished-{os.getpid()}{path.suffix}")
    try:
        yield draft
        sync(draft)
        if path.exists():
            shutil.copymode(path, draft)
        _replace(path, draft)
    except OSError as error:
        if str(error.filename) == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def _replace(path: Path, draft: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError:
        names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
        spare = draft.replace(next(name for name in names if not name.exists()))
        raise AdmulError(
            f"{path} can't be replaced: it may be open in another program, such as Excel. "
            f"The new one is saved as {spare}."
        ) from None


def check_replaceable(path: Path) -> None:
    """Windows won't replace a file that Excel has open, nor open it for writing."""
    try:
        path.open("r+b").close()
    except FileNotFoundError:
        pass
    except PermissionError:
        raise AdmulError(
            f"Can't write {path}: it is open in another program, such as Excel. Close it, or use "
            "another name."
        ) from None


def finished_files(folder: Path, suffix: str) -> list[Path]:
    """In order, without the drafts that a killed process has left."""
    return sorted(folder.glob(f"[!.]*{suffix}"))


def sync(path: Path) -> None:
    """Wait for the disk, which may only now say that it is full."""
    with path.open("ab") as file:
        os.fsync(file.fileno())
