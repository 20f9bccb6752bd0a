"""Markdown pages from templates."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_admul.evaluation.scores import with_interval


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("spacy_admul.training"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["percent"] = lambda share: f"{100 * share:.1f}"
    environment.filters["thousands"] = lambda number: f"{number:,}"
    environment.filters["with_interval"] = with_interval
    return environment.get_template(template).render(**values)
