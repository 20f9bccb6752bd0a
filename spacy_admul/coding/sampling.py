"""Drawing random sentences from records."""

import heapq
import random
from collections.abc import Container, Iterable, Iterator

import numpy as np
import spacy
from spacy.tokenizer import Tokenizer
from spacy.tokens import Span

from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.words import word_mask
from spacy_admul.errors import AdmulError


def draw_sentences(
    records: Iterable[dict], n: int, seed: int, lang: str = "en", exclude: Container[str] = ()
) -> list[Sentence]:
    """Up to `n` sentences in random order, each as likely as any other, marked or not.

    Words carry the model's labels, and other tokens None. `meta` has the record's `id` and `meta`.
    A larger `n` with the same seed starts with the same sentences. `exclude` has sentences to leave
    out, with single spaces between their tokens.
    """
    try:
        tokenizer = spacy.blank(lang).tokenizer
    except ImportError as error:
        raise AdmulError(f"spaCy can't load the language {lang!r}: {error}") from None
    generator = random.Random(seed)
    candidates = _candidates(records, tokenizer, exclude)
    drawn = heapq.nsmallest(n, candidates, key=lambda _: generator.random())
    return [_labelled(*candidate) for candidate in drawn]


def _candidates(
    records: Iterable[dict], tokenizer: Tokenizer, exclude: Container[str]
) -> Iterator[tuple[dict, Span, np.ndarray]]:
    for record in records:
        doc = tokenizer(record["text"])
        is_word = word_mask(doc)
        for start, end in sentence_bounds(doc):
            sentence = doc[start:end]
            is_excluded = (
                exclude and " ".join(t.text for t in sentence if not t.is_space) in exclude
            )
            if is_word[start:end].any() and not is_excluded:
                yield record, sentence, is_word


def _labelled(record: dict, sentence: Span, is_word: np.ndarray) -> Sentence:
    marks = [
        (metaphor["start"], metaphor["end"])
        for metaphor in record["metaphors"]
        if sentence.start_char < metaphor["end"] and metaphor["start"] < sentence.end_char
    ]
    tokens = [token for token in sentence if not token.is_space]
    # By overlap, as the record may come from a file with tokens of its own.
    labels = [
        int(any(start < token.idx + len(token) and token.idx < end for start, end in marks))
        if is_word[token.i]
        else None
        for token in tokens
    ]
    meta = {"id": record["id"], "meta": record["meta"]}
    return Sentence([token.text for token in tokens], labels, meta=meta)
