"""Metaphor detection for spaCy. Every pipeline imports this package, so it loads nothing yet."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy_admul.jobs.listing import concordance
    from spacy_admul.report.notebook import show

__version__ = "0.2.0"
__all__ = ["concordance", "show"]
_HOMES = {"concordance": "spacy_admul.jobs.listing", "show": "spacy_admul.report.notebook"}


def __getattr__(name: str) -> Callable:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
