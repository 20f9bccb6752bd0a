"""An endless training stream that mixes corpora: within each batch, or batch by batch."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from spacy_admul.corpora.docbin import read_docs
from spacy_admul.doc.gold import TRAINED_AS, Sentence
from spacy_admul.errors import AdmulError

# A Doc, and the one word of it to learn from, if not all.
Unit = tuple[Doc, int | None]


@registry.readers("admul.MixedTasks.v1")
def mixed_tasks(
    sources: dict[str, dict[str, Any]],
    batch_size: int,
    lowercase: float = 0.0,
    seed: int = 0,
    by_target: bool = False,
    interleave: bool = False,
    separate_seeds: bool = False,
) -> Mixture:
    """Use it with `max_epochs = -1` and `spacy.batch_by_sequence.v1` of the same `batch_size`."""
    used = [source for source in sources.values() if source.get("share", 1)]
    return Mixture(used, batch_size, lowercase, seed, by_target, interleave, separate_seeds)


@dataclass
class Mixture:
    """A source has the `path` of one DocBin or several, its `share` of a batch, maybe a `task`,
    and maybe a `limit`, which keeps that many of its first sentences.

    `lowercase` is the share of sentences that the model sees without capitals. With `by_target`,
    a batch counts labelled words, each with its own copy of its sentence. With `interleave`, each
    batch has one source, and each source is spread evenly over an epoch, once. With
    `separate_seeds`, a source's order doesn't depend on those after it, so that runs with and
    without them can be paired.
    """

    sources: list[dict[str, Any]]
    batch_size: int
    lowercase: float
    seed: int
    by_target: bool
    interleave: bool
    separate_seeds: bool = False

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(self.seed)
        units = [self._read(source, nlp.vocab) for source in self.sources]
        streams = [
            _shuffled_for_ever(
                part, random.Random(f"{self.seed} {i}") if self.separate_seeds else rng
            )
            for i, part in enumerate(units)
        ]
        for source, size in cycle(self._turns([len(part) for part in units])):
            for doc, target in islice(streams[source], size):
                gold = doc if target is None else _with_one_label(doc, target)
                if task := self.sources[source].get("task"):
                    gold.user_data[TRAINED_AS] = task
                lower = rng.random() < self.lowercase
                words = [token.lower_ if lower else token.text for token in gold]
                spaces = [bool(token.whitespace_) for token in gold]
                yield Example(Doc(nlp.vocab, words, spaces), gold)

    def steps_per_epoch(self) -> int:
        """The batches in which the first source is seen once."""
        measured = self.sources if self.interleave else self.sources[:1]
        lengths = [len(self._read(source, Vocab())) for source in measured]
        turns = self._turns(lengths)
        return len(turns) if self.interleave else math.ceil(lengths[0] / turns[0][1])

    def _turns(self, lengths: list[int]) -> list[tuple[int, int]]:
        """One round of the stream: which source is next, and how many units it gives."""
        if self.interleave:
            n_batches = [math.ceil(length / self.batch_size) for length in lengths]
            times = [((k + 0.5) / n, i) for i, n in enumerate(n_batches) for k in range(n)]
            return [(source, self.batch_size) for _, source in sorted(times)]
        shares = [source.get("share", 1) for source in self.sources]
        sizes = [max(1, round(self.batch_size * share / sum(shares))) for share in shares]
        sizes[sizes.index(max(sizes))] += self.batch_size - sum(sizes)
        return list(enumerate(sizes))

    def _read(self, source: dict[str, Any], vocab: Vocab) -> list[Unit]:
        docs = []
        for path in source["path"] if isinstance(source["path"], list) else [source["path"]]:
            if not path or not Path(path).exists():
                raise AdmulError(f"There is no training corpus at '{path}'.")
            docs += read_docs(Path(path), vocab)
        docs = docs[: source.get("limit") or None]
        units: list[Unit] = [
            (doc, i) for doc in docs for i in (_labelled(doc) if self.by_target else [None])
        ]
        if not units:
            raise AdmulError(f"The training corpus {source['path']} is empty.")
        return units


def _labelled(doc: Doc) -> list[Any]:
    gold = Sentence.from_doc(doc)
    return [i for i, label in enumerate(gold.labels if gold else ()) if label is not None]


def _with_one_label(doc: Doc, target: int) -> Doc:
    gold = Sentence.from_doc(doc)
    assert gold
    labels = [label if i == target else None for i, label in enumerate(gold.labels)]
    return replace(gold, labels=labels, teacher={}).to_doc(doc.vocab)


def _shuffled_for_ever(units: list[Unit], rng: random.Random) -> Iterator[Unit]:
    while True:
        rng.shuffle(units)
        yield from units
