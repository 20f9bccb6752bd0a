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
        cause = str(error) or type(error).__name__
        raise AdmulError(f"{name} can't be read as {kind}: {cause}") from error
