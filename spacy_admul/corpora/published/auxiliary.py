"""The corpora of ETS's auxiliary tasks: metaphors from another domain, and idioms."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

from spacy_admul.corpora.published.csv_rows import csv_rows
from spacy_admul.doc.gold import Sentence
from spacy_admul.lexical.idiom_matcher import IdiomMatcher
from spacy_admul.reading.idiom_list import read_lexicon

_IDIOM_SENTENCES = 10_000


def read_lcc(path: Path) -> list[Sentence]:
    """A sentence for each row, labelled on its one span."""
    sentences = []
    for row in csv_rows(path):
        words, span = row["text"].split(), range(*json.loads(row["span1"]))
        label = int(row["label"] == "Metaphor")
        sentences.append(Sentence(words, [label if i in span else None for i in range(len(words))]))
    return sentences


def mark_idioms(sentences: Iterable[list[str]], lexicon: Path) -> list[Sentence]:
    """As many sentences without an idiom as with one. Formulas and phrasal verbs don't count."""
    matcher = IdiomMatcher(read_lexicon(lexicon))
    plain: list[Sentence] = []
    idiomatic: list[Sentence] = []
    for words in sentences:
        inside = {i for m in matcher(words) if m.kind == "IDIOM" for i in range(m.start, m.end)}
        sentence = Sentence(words, [int(i in inside) for i in range(len(words))], task="idiom")
        (idiomatic if inside else plain).append(sentence)
    n_each = min(len(plain), len(idiomatic), _IDIOM_SENTENCES)
    return random.Random(0).sample(idiomatic[:n_each] + plain[:n_each], 2 * n_each)
