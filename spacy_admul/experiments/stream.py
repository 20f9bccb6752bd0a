"""An endless training stream whose every batch mixes the corpora in a set ratio."""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from spacy_admul.corpora.docbin import read_docs
from spacy_admul.errors import AdmulError


@registry.readers("admul.MixedTasks.v1")
def mixed_tasks(
    sources: dict[str, dict[str, Any]], batch_size: int, lowercase: float = 0.0, seed: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """Each source has a DocBin's `path` and its `share` of a batch.

    Use it with `max_epochs = -1` and `spacy.batch_by_sequence.v1` of the same `batch_size`.
    `lowercase` is the share of sentences that the model sees without capitals.
    """
    used = [source for source in sources.values() if source["share"]]
    total = sum(source["share"] for source in used)
    sizes = [max(1, round(batch_size * source["share"] / total)) for source in used]
    sizes[sizes.index(max(sizes))] += batch_size - sum(sizes)

    def read(nlp: Language) -> Iterator[Example]:
        rng = random.Random(seed)
        streams = [_shuffled_for_ever(source["path"], nlp, rng) for source in used]
        while True:
            for stream, size in zip(streams, sizes, strict=True):
                for gold in islice(stream, size):
                    lower = rng.random() < lowercase
                    words = [token.lower_ if lower else token.text for token in gold]
                    spaces = [bool(token.whitespace_) for token in gold]
                    yield Example(Doc(nlp.vocab, words, spaces), gold)

    return read


def _shuffled_for_ever(path: str | None, nlp: Language, rng: random.Random) -> Iterator[Doc]:
    if not path or not Path(path).exists():
        raise AdmulError(f"There is no training corpus at '{path}'.")
    docs = read_docs(Path(path), nlp.vocab)
    if not docs:
        raise AdmulError(f"The training corpus {path} is empty.")
    while True:
        rng.shuffle(docs)
        yield from docs
