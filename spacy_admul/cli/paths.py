"""Wildcards and ~ in paths, which Windows' shells leave to the program."""

import glob
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from spacy_admul.files.folders import is_litter


def expanding_paths(command: Callable[..., None]) -> Callable[..., None]:
    """Typer would expand every argument, and so turn `--match 'war*'` into the names of files."""

    @wraps(command)
    def expanding(**arguments: object) -> None:
        command(**{name: _expanded(value) for name, value in arguments.items()})

    return expanding


def _expanded(value: object) -> object:
    if isinstance(value, Path):
        return Path(os.path.expanduser(value))
    # Only inputs come in lists.
    if isinstance(value, list) and all(isinstance(item, Path) for item in value):
        return [Path(path) for typed in value for path in _matches(os.path.expanduser(typed))]
    return value


def _matches(typed: str) -> list[str]:
    """A pattern that matches nothing is kept, for the message that there is no such file."""
    if os.path.lexists(typed):
        return [typed]
    # As on Windows, a bracket is part of a name.
    found = glob.glob(typed.replace("[", "[[]"), recursive=True)
    return sorted(path for path in found if not is_litter(os.path.basename(path))) or [typed]
