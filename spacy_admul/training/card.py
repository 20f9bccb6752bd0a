"""A model card, made from the records in a weights folder."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spacy_admul.corpora.published.unlabelled import read_gathered
from spacy_admul.errors import AdmulError
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.weights import Weights
from spacy_admul.training.markdown import render

CARD_FILE = "README.md"


def publish(source: Path, scores: Path, counts: Path, text: Sequence[Path], folder: Path) -> None:
    """Copy weights to `folder`, with their scores, their data and a card."""
    weights = Weights.load(source)
    measured = json.loads(scores.read_text("utf-8"))
    if measured["settings"]["weights_hash"] != weights.digest:
        raise AdmulError(f"The scores in {scores} are those of other weights than {source}.")
    sets = json.loads(counts.read_text("utf-8"))
    distilled: Counter[str] = Counter()
    for corpus, words in (row for path in text for row in read_gathered(path)):
        distilled[corpus] += len(words)
    further = {
        part: json.loads((counts.parent / part / counts.name).read_bytes())
        if measured.get(part)
        else None
        for part in ("vivid", "languages")
    }
    weights.description.records |= {
        "data": {
            "vua": sets["vua/train"],
            "senses": sets["semcor/senses"],
            **further,
            "lexicons": {name: len(lexicon.entries) for name, lexicon in weights.lexicons.items()},
            "text": dict(distilled),
        },
        "scores": measured,
    }
    weights.without_large_tokenizer().save(folder)
    (folder / CARD_FILE).write_text(render_card(folder.name, weights.description), "utf-8")


def render_card(name: str, description: Description) -> str:
    stages = [description.records["recipe"]]
    while earlier := stages[0].get("after"):
        stages.insert(0, earlier)
    return render(
        "card.md.jinja",
        name=name,
        stages=stages,
        model=description,
        **description.records,
    )
