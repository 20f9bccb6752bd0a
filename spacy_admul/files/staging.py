"""Replacing a file only with a complete one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def finished_files(folder: Path, suffix: str) -> list[Path]:
    """In order, without the drafts that a killed process has left."""
    return sorted(folder.glob(f"[!.]*{suffix}"))


def sync(path: Path) -> None:
    """Wait for the disk, which may only now say that it is full."""
    with path.open("ab") as file:
        os.fsync(file.fileno())
