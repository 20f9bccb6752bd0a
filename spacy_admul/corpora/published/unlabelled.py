"""Varied public text for a teacher to label, from NLTK's corpora."""

import html
import json
import random
import re
import zipfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import spacy

from spacy_admul.corpora.published.csv_rows import csv_rows
from spacy_admul.corpora.published.held_out import HeldOut
from spacy_admul.corpora.published.nltk_data import corpus_root
from spacy_admul.corpora.published.semcor import read_semcor
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.files.problems import reading_as

# Each source's share of the words. FrameNet's examples cover the most word senses.
VARIED_SHARES = {
    "framenet_v17": 0.34,
    "masc_tagged": 0.28,
    "semcor": 0.1,
    "state_union": 0.14,
    "gutenberg": 0.1,
    "figqa": 0.04,
}
# Verse, and plain stories for children.
_GUTENBERG = r"(?:blake|whitman|bryant|burgess|chesterton-brown).*\.txt"
# The speech of 1961 is kept aside for trying the finished models.
_SPEECHES = r"(?!1961)\d{4}-.*\.txt"
# For the first stage of `fast`, and the papers' idiom task.
BASIC_SHARES = {"framenet_v17": 0.55, "masc_tagged": 0.22, "semcor": 0.17, "state_union": 0.06}
_LENGTHS = range(3, 61)
_FRAMENET_EXAMPLE = re.compile(r"<text>(.*?)</text>", re.DOTALL)


def gather_text(
    folder: Path, n_words: int, held_out: HeldOut, seed: int, shares: dict[str, float]
) -> list[tuple[str, list[str]]]:
    """About `n_words` tokens, as shuffled pairs of a source's name and a sentence."""
    rng = random.Random(seed)
    chosen: dict[str, tuple[str, list[str]]] = {}
    for source, share in shares.items():
        wanted = n_words * share
        for words in _sentences(folder, source, rng):
            if wanted <= 0:
                break
            text = " ".join(words)
            if len(words) in _LENGTHS and text not in chosen and not held_out.overlaps(words):
                chosen[text] = source, words
                wanted -= len(words)
    return rng.sample(list(chosen.values()), len(chosen))


def write_gathered(sentences: list[tuple[str, list[str]]], path: Path) -> None:
    lines = (json.dumps({"source": source, "words": words}) + "\n" for source, words in sentences)
    path.write_text("".join(lines), "utf-8")


def read_gathered(path: Path) -> list[tuple[str, list[str]]]:
    with reading_as("the output of `workflow gather`", str(path)):
        rows = map(json.loads, path.read_text("utf-8").splitlines())
        return [(row["source"], row["words"]) for row in rows]


def _sentences(folder: Path, source: str, rng: random.Random) -> Iterator[list[str]]:
    if source == "framenet_v17":
        return _framenet(folder, rng)
    if source == "semcor":
        sentences = [sentence.words for sentence in read_semcor(folder)]
    elif source == "masc_tagged":
        sentences = list(_masc(folder))
    else:
        sentences = list(_tokenised(_paragraphs(folder, source)))
    rng.shuffle(sentences)
    return iter(sentences)


def _files(folder: Path, source: str, pattern: str) -> Iterator[str]:
    corpus_root(folder, source)
    with zipfile.ZipFile(folder / "corpora" / f"{source}.zip") as archive:
        for name in sorted(archive.namelist()):
            if re.fullmatch(f"{source}/{pattern}", name):
                yield archive.read(name).decode("utf-8", "replace")


def _framenet(folder: Path, rng: random.Random) -> Iterator[list[str]]:
    """One example of each word sense in turn, shorter ones first: they cost less to label."""
    senses = []
    # NLTK's reader would parse 700 MB of annotation that we don't need.
    for xml in _files(folder, "framenet_v17", r"lu/lu\d+\.xml"):
        examples = [html.unescape(text).split() for text in _FRAMENET_EXAMPLE.findall(xml)]
        senses.append(sorted(examples, key=lambda words: len(words) * rng.uniform(1, 2)))
    rng.shuffle(senses)
    return (words for turn in zip_longest(*senses) for words in turn if words)


def _masc(folder: Path) -> Iterator[list[str]]:
    # TroFi is drawn from the Wall Street Journal.
    for text in _files(folder, "masc_tagged", r"\w+/(?!wsj_).*\.txt"):
        for line in text.splitlines():
            yield [word for tagged in line.split() if (word := tagged.rpartition("_")[0])]


def _paragraphs(folder: Path, source: str) -> Iterator[str]:
    if source == "figqa":
        # Creative figures and similes.
        yield from (row["startphrase"] for row in csv_rows(folder.parent / "figqa/train_xl.csv"))
    elif source == "gutenberg":
        for text in _files(folder, source, _GUTENBERG):
            yield from re.split(r"\n\s*\n", text)
    else:
        for text in _files(folder, source, _SPEECHES):
            yield from text.splitlines()


def _tokenised(paragraphs: Iterator[str]) -> Iterator[list[str]]:
    for doc in map(spacy.blank("en").tokenizer, paragraphs):
        for start, end in sentence_bounds(doc):
            yield [token.text for token in doc[start:end] if not token.is_space]
