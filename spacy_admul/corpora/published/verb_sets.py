"""MOH-X and TroFi, which label one verb in each row."""

import csv
from pathlib import Path

from spacy_admul.doc.gold import Sentence

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def read_verb_set(path: Path) -> list[Sentence]:
    """A sentence for each row. Duplicates share a `doc`, so that a split keeps them together."""
    sentences = []
    docs: dict[str, int] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            words = [_BRACKETS.get(word, word) for word in row["sentence"].split()]
            doc = docs.setdefault(" ".join(words), len(docs))
            sentence = Sentence(words, [None] * len(words), meta={"doc": str(doc)})
            sentence.pos = [""] * len(words)
            sentence.labels[int(row["verb_idx"])] = int(row["label"])
            sentence.pos[int(row["verb_idx"])] = "VERB"
            sentences.append(sentence)
    return sentences
