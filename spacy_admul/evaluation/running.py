"""Running a detector over labelled sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_admul.doc.gold import SCORED_TOKENS, Sentence
from spacy_admul.doc.scoring import Outcomes, collect_outcomes


def as_doc(nlp: Language, words: Sequence[str]) -> Doc:
    """A Doc of one sentence, with its tokens as given."""
    doc = Doc(nlp.vocab, words=list(words))
    if len(doc) > 1:
        doc[1].is_sent_start = False
    return doc


def as_examples(nlp: Language, sentences: Sequence[Sentence]) -> list[Example]:
    return [Example(as_doc(nlp, s.words), s.to_doc(nlp.vocab)) for s in sentences]


def tag(nlp: Language, docs: Sequence[Doc]) -> list[np.ndarray]:
    """Annotate the Docs, and return each one's logits: (tokens, outputs).

    They go in one batch, so a sentence that occurs several times is encoded once.
    """
    detector: Any = nlp.get_pipe("admul")
    outputs = detector.predict(docs)
    detector.set_annotations(docs, outputs)
    return np.split(outputs, np.cumsum([len(doc) for doc in docs])[:-1])


def logits_on(nlp: Language, sentences: Sequence[Sentence]) -> list[np.ndarray]:
    return tag(nlp, [as_doc(nlp, sentence.words) for sentence in sentences])


def outcomes_on(nlp: Language, sentences: Sequence[Sentence]) -> Outcomes:
    examples = as_examples(nlp, sentences)
    for example, sentence in zip(examples, sentences, strict=True):
        example.predicted.user_data[SCORED_TOKENS] = [y is not None for y in sentence.labels]
    tag(nlp, [example.predicted for example in examples])
    return collect_outcomes(examples)


def marks_on(nlp: Language, sentences: Sequence[Sentence]) -> list[list[bool]]:
    docs = nlp.pipe(as_doc(nlp, sentence.words) for sentence in sentences)
    return [[token._.is_metaphor for token in doc] for doc in docs]
