"""Turning libraries' failures into messages that a user can act on."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager

from spacy_admul.errors import AdmulError


def require_extra(module: str, extra: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise AdmulError(f'{purpose} needs {module}. Run: pip install "spacy-admul[{extra}]"')


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Parsers fail on a damaged file with whatever exception they happen to meet."""
    try:
        yield
    except AdmulError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise  # The file is missing or closed to us, which says nothing of its content.
        if isinstance(error, MemoryError):
            raise AdmulError(f"{name} is too large for the memory that is free.") from error
        raise AdmulError(
            f"{name} can't be read as {kind}. {_where(error)} Check its format, "
            "or save or download it again."
        ) from error


def _where(error: Exception) -> str:
    """The parsers of JSON, XML and YAML know the line."""
    mark = getattr(error, "problem_mark", None)
    line = mark.line + 1 if mark else getattr(error, "lineno", None)
    return f"It goes wrong at line {line}." if line else "It is damaged, or of another kind."
