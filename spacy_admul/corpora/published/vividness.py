"""The sets that teach and test vividness and source domains."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import spacy

from spacy_admul.corpora.published.auxiliary import read_lcc
from spacy_admul.corpora.published.csv_rows import csv_rows
from spacy_admul.corpora.user.bio import read_bio
from spacy_admul.doc.gold import Sentence
from spacy_admul.files.staging import finished_files

# On the crowd's scale of novelty, rescaled to run from 0 to 1.
_FRESH_FROM = 0.7
_MATCHED_MARKS = {"M_": 1, "L_": 0}
# How vivid a model-labelled `M_` word is. No reader underlines every one.
MARKED_VIVIDNESS = 0.9
_VIVIDNESS = dict.fromkeys(("a-is-b", "verse", "stock"), MARKED_VIVIDNESS)
_NOMINAL_LABELS = {2: 1, 1: 0}


def read_noticed(path: Path, lang: str) -> list[Sentence]:
    """Meta4XNLI and CoMeta mark the noticeable metaphors only, and so are gold for vividness."""
    tokenizer, sentences = spacy.blank(lang).tokenizer, []
    for found in read_bio(path.read_text("utf-8").split("\n"), str(path)):
        words: list[str] = []
        vivid: list[int | None] = []
        # Meta4XNLI is cut at white space only. Of "force," only the word takes the label.
        for word, label in zip(found.words, found.labels, strict=True):
            for token in tokenizer(word):
                words.append(token.text)
                vivid.append(0 if token.is_punct else label)
        outputs = {"vividness": vivid}
        sentences.append(Sentence(words, [None] * len(words), meta={"lang": lang}, outputs=outputs))
    return sentences


def vivid_as_metaphors(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A vivid word is a metaphor. The others may still be faded ones, and stay unlabelled."""
    for sentence in sentences:
        yield replace(sentence, labels=[value or None for value in sentence.outputs["vividness"]])


def mostly_marked(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Most sentences have no vivid word, and teach little: keep a third of those."""
    return (s for i, s in enumerate(sentences) if any(s.outputs["vividness"]) or not i % 3)


def vivid_by_novelty(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A literal word of VUA isn't vivid, and a novel metaphor is. Of the rest it says nothing."""
    for sentence in sentences:
        novelty = sentence.outputs.get("novelty") or [None] * len(sentence.words)
        vivid = [
            (1 if (degree or 0) >= _FRESH_FROM else None) if label else label
            for label, degree in zip(sentence.labels, novelty, strict=True)
        ]
        yield replace(sentence, outputs=sentence.outputs | {"vividness": vivid})


def read_matched(folder: Path) -> Iterator[Sentence]:
    """`M_` is a metaphor and `L_` its literal twin, which isn't vivid.

    Only the kinds that people's labels lack teach that a word is vivid: the others lowered
    agreement with people.
    """
    for path in finished_files(folder, ".txt"):
        degree = _VIVIDNESS.get(path.stem.rpartition("-")[0])
        for line in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
            labels = [_MATCHED_MARKS.get(token[:2]) for token in line]
            words = [t if label is None else t[2:] for t, label in zip(line, labels, strict=True)]
            vivid = [(y or 0) * degree if degree else (0 if y == 0 else None) for y in labels]
            yield Sentence(words, labels, meta={"doc": path.stem}, outputs={"vividness": vivid})


def read_nominal(folder: Path) -> Iterator[Sentence]:
    """ "A is B" sentences. No word is labelled: `meta["metaphorical"]` is the sentence's label."""
    tokenizer = spacy.blank("en").tokenizer
    for path in finished_files(folder, ".jsonl"):
        for row in map(json.loads, path.read_text("utf-8").splitlines()):
            for text, label in zip(row["sentences"], row["labels"], strict=True):
                if label in _NOMINAL_LABELS:
                    words = [token.text for token in tokenizer(text) if not token.is_space]
                    meta = {"doc": path.stem, "metaphorical": _NOMINAL_LABELS[label]}
                    yield Sentence(words, [None] * len(words), meta=meta)


def read_lcc_domains(path: Path, lcc: Path, names: Path) -> Iterator[Sentence]:
    """The file names no word, so this keeps the sentences that have just one metaphor in LCC."""
    accepted = {row["id"]: row["domains"].split() for row in csv_rows(names)}
    labelled = [s for file in finished_files(lcc, ".csv") for s in read_lcc(file)]
    counts = Counter(_letters(" ".join(sentence.words)) for sentence in labelled)
    single = {
        key: sentence
        for sentence in labelled
        if counts[key := _letters(" ".join(sentence.words))] == 1 and sentence.labels.count(1) == 1
    }
    tokenizer = spacy.blank("en").tokenizer
    for row in csv_rows(path):
        found = single.get(_letters(row["text"]))
        if found and row["label"] in accepted:
            pieces = [list(tokenizer(word)) for word in found.words]
            words = [token.text for tokens in pieces for token in tokens]
            at = found.labels.index(1)
            longest = max(pieces[at], key=len).i + sum(map(len, pieces[:at]))
            domain = [accepted[row["label"]] if i == longest else None for i in range(len(words))]
            outputs = {"domain": domain}
            yield Sentence(words, [None] * len(words), meta={"lang": "en"}, outputs=outputs)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
