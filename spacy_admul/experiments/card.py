"""A model card, made from the records in a weights folder."""

import json
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_admul.errors import AdmulError
from spacy_admul.experiments.evaluation import with_interval
from spacy_admul.runtime.weights import Description, Weights

CARD_FILE = "README.md"


def publish(source: Path, scores: Path, counts: Path, text: Path | None, folder: Path) -> None:
    """Copy weights to `folder`, with their scores, their data and a card."""
    weights = Weights.load(source)
    measured = json.loads(scores.read_text("utf-8"))
    if measured["settings"]["weights_hash"] != weights.digest:
        raise AdmulError(f"The scores in {scores} are those of other weights than {source}.")
    sets = json.loads(counts.read_text("utf-8"))
    distilled: Counter[str] = Counter()
    for row in map(json.loads, text.read_text("utf-8").splitlines() if text else ()):
        distilled[row["source"]] += len(row["words"])
    weights.description.records |= {
        "data": {
            "vua": sets["vua/train"],
            "senses": sets["semcor/senses"],
            "text": dict(distilled),
        },
        "scores": measured,
    }
    weights.save(folder)
    (folder / CARD_FILE).write_text(render_card(folder.name, weights.description), "utf-8")


def render_card(name: str, description: Description) -> str:
    environment = Environment(
        loader=PackageLoader("spacy_admul.experiments"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["percent"] = lambda share: f"{100 * share:.1f}"
    environment.filters["thousands"] = lambda number: f"{number:,}"
    environment.filters["with_interval"] = with_interval
    template = environment.get_template("card.md.jinja")
    return template.render(name=name, model=description, **description.records)
