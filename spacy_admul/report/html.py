"""The HTML report: one file that holds the records, and the script that shows them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_admul.analysis.rates import MIN_DOCS_FOR_INTERVAL, GroupRates
from spacy_admul.files.values import as_text
from spacy_admul.word_classes import CONTENT_CLASSES


def write_report(records: Iterable[dict], path: Path, by: Sequence[str]) -> None:
    """Write the report. Its plot has a bar for each group, or each document if `by` is empty."""
    rates = GroupRates(by)

    def documents() -> Iterator[list[Any]]:
        for record in records:
            yield _packed(record, rates.add(record))

    def groups() -> list[dict[str, Any]]:
        return [asdict(group) for group in rates.groups()] if by else []

    environment = Environment(
        loader=PackageLoader("spacy_admul.report"), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html").stream(
        documents=documents(),
        groups=groups,
        by=list(by),
        content_classes=sorted(CONTENT_CLASSES),
        min_docs=MIN_DOCS_FOR_INTERVAL,
    )
    page.dump(str(path), encoding="utf-8")


def _packed(record: dict, ticket: int) -> list[Any]:
    """A record without its keys, which would be most of the file. corpus.js unpacks it."""
    metaphors = [
        [m["start"], m["end"], *m["sentence"], m["lemma"], m["pos"], m["score"], m["novelty"]]
        for m in record["metaphors"]
    ]
    meta = {name: text for name, value in record["meta"].items() if (text := as_text(value))}
    return [record["id"], record["text"], record["n_words"], meta, ticket, metaphors]
