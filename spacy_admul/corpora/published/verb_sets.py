"""MOH-X and TroFi, which label one verb in each row."""

from pathlib import Path

from spacy_admul.corpora.published.csv_rows import csv_rows
from spacy_admul.doc.gold import Sentence

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def read_verb_set(path: Path) -> list[Sentence]:
    """A sentence for each row. Duplicates share a `doc`, so that a split keeps them together."""
    sentences = []
    docs: dict[str, int] = {}
    for row in csv_rows(path):
        words = [_BRACKETS.get(word, word) for word in row["sentence"].split()]
        doc = docs.setdefault(" ".join(words), len(docs))
        sentence = Sentence(words, [None] * len(words), meta={"doc": str(doc)})
        sentence.pos = [""] * len(words)
        sentence.labels[int(row["verb_idx"])] = int(row["label"])
        sentence.pos[int(row["verb_idx"])] = "VERB"
        sentences.append(sentence)
    return sentences
