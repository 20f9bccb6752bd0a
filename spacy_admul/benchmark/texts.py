"""The text that is timed."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import spacy

from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.errors import AdmulError
from spacy_admul.files.decoding import Decoding
from spacy_admul.reading.entries import ReadOptions
from spacy_admul.reading.readers import read_entries
from spacy_admul.reading.sources import find_sources

_FEWEST_WORDS = 200


@dataclass
class Sample:
    """Each is shuffled and holds no repeats, which we would score once and the peer wouldn't."""

    name: str
    texts: list[str]
    sentences: list[str]


def count_words(texts: Sequence[str]) -> int:
    """By white space, so that neither side's tokenizer decides."""
    return sum(len(text.split()) for text in texts)


def first_words(texts: Sequence[str], n_words: int) -> list[str]:
    """The leading texts that hold `n_words`, or all of them."""
    for end, text in enumerate(texts, 1):
        n_words -= len(text.split())
        if n_words <= 0:
            return list(texts[:end])
    return list(texts)


def read_sample(path: Path | None) -> Sample:
    """Any input of `predict`; by default, the prose of Python's own language reference."""
    if path is None:
        from pydoc_data.topics import topics

        blocks = (block for topic in topics.values() for block in topic.split("\n\n"))
        texts = [" ".join(block.split()) for block in blocks if block[:1].isalpha()]
    else:
        options = ReadOptions(Decoding("utf-8", replace=True))
        entries = (p for source in find_sources([path]) for p in read_entries(source, options))
        texts = [entry.parse().text for entry in entries]
    if count_words(texts) < _FEWEST_WORDS:
        raise AdmulError(f"{path} has fewer than {_FEWEST_WORDS} words, too few to time.")
    docs = map(spacy.blank("en").tokenizer, texts)
    sentences = [doc[start:end].text for doc in docs for start, end in sentence_bounds(doc)]
    return Sample(path.name if path else "Python's reference", _mixed(texts), _mixed(sentences))


def grown(sentences: Sequence[str], n_words: int) -> Iterator[str]:
    """As many words as asked for. Each pass reorders a sentence's inner words, to make it new."""
    rng = random.Random(0)
    for sentence in cycle(sentences):
        words = sentence.split()
        words[1:-1] = rng.sample(words[1:-1], len(words[1:-1]))
        yield " ".join(words)
        n_words -= len(words)
        if n_words <= 0:
            return


def _mixed(texts: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(text for text in texts if text.strip()))
    return random.Random(0).sample(distinct, len(distinct))
