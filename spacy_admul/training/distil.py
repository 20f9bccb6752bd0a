"""A teacher's scores as training targets for a student."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit
from spacy.language import Language
from tqdm import tqdm

from spacy_admul.corpora.docbin import read_docbin, write_docbin
from spacy_admul.corpora.published.held_out import evaluation_text
from spacy_admul.corpora.published.unlabelled import gather_text, read_gathered, write_gathered
from spacy_admul.doc.gold import Sentence
from spacy_admul.evaluation.running import logits_on
from spacy_admul.model.heads import CLASS_COLUMNS, METAPHOR_COLUMN, NOVELTY_COLUMN, WORD_CLASSES

_SHARD_SENTENCES = 4000
# The teacher learned novelty on metaphors alone, so elsewhere its answer means nothing.
_NOVELTY_FROM_SCORE = 0.25


def write_unlabelled(nltk_folder: Path, corpus: Path, output: Path, n_words: int) -> None:
    """JSON Lines of sentences that overlap with no evaluation set and no WordNet example."""
    sentences = gather_text(nltk_folder, n_words, evaluation_text(nltk_folder, corpus), seed=0)
    write_gathered(sentences, output)


def label(nlp: Language, gold: Path, unlabelled: Path, output: Path) -> None:
    """Write `gold.spacy` and `text/N.spacy` with the scores of the teacher, `nlp`.

    Finished shards of the same teacher and text are kept, so the work can be spread over runs.
    """
    detector: Any = nlp.get_pipe("admul")
    stamp = detector.describe()["weights_hash"]
    text = [
        Sentence(words, [None] * len(words), meta={"doc": source})
        for source, words in read_gathered(unlabelled)
    ]
    shards = {output / "gold.spacy": read_docbin(gold)} | {
        output / "text" / f"{start // _SHARD_SENTENCES:04}.spacy": text[start:][:_SHARD_SENTENCES]
        for start in range(0, len(text), _SHARD_SENTENCES)
    }
    for stale in set(output.rglob("*.spacy")) - set(shards):
        stale.unlink()
    for path, sentences in tqdm(shards.items(), "Labelling", unit="shard", disable=None):
        if not _is_current(path, sentences, stamp):
            logits = logits_on(nlp, sentences)
            write_docbin(_with_teacher(sentences, logits, stamp), path)


def _is_current(path: Path, sentences: list[Sentence], stamp: str) -> bool:
    stored = read_docbin(path) if path.is_file() else []
    return [(s.words, s.labels, s.meta["teacher"]) for s in stored] == [
        (s.words, s.labels, stamp) for s in sentences
    ]


def _with_teacher(
    sentences: list[Sentence], logits: list[np.ndarray], stamp: str
) -> Iterator[Sentence]:
    for sentence, rows in zip(sentences, logits, strict=True):
        scores = expit(rows[:, METAPHOR_COLUMN]).tolist()
        novelty = [
            value if score >= _NOVELTY_FROM_SCORE else None
            for value, score in zip(expit(rows[:, NOVELTY_COLUMN]).tolist(), scores, strict=True)
        ]
        yield replace(
            sentence,
            teacher=scores,
            novelty=sentence.novelty or novelty,
            pos=sentence.pos or [WORD_CLASSES[i] for i in rows[:, CLASS_COLUMNS].argmax(1)],
            meta=sentence.meta | {"teacher": stamp},
        )
