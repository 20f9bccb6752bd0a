"""Running a detector over labelled sentences."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_admul.doc.gold import SCORED_TOKENS, Sentence
from spacy_admul.doc.remembering import settle
from spacy_admul.doc.scoring import Outcomes, collect_outcomes
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.pipeline.detector import detector_of
from spacy_admul.pipeline.values import Values


def as_doc(nlp: Language, words: Sequence[str]) -> Doc:
    """A Doc of one sentence, with its tokens as given."""
    doc = Doc(nlp.vocab, words=list(words))
    if len(doc) > 1:
        doc[1].is_sent_start = False
    return doc


def as_examples(nlp: Language, sentences: Sequence[Sentence]) -> list[Example]:
    return [Example(as_doc(nlp, s.words), s.to_doc(nlp.vocab)) for s in sentences]


def tag(nlp: Language, docs: Sequence[Doc]) -> None:
    """In one batch, so that a sentence that occurs several times is encoded once."""
    detector = detector_of(nlp)
    detector.set_annotations(docs, detector.predict(docs))


def values_on(nlp: Language, sentences: Sequence[Sentence]) -> Values:
    """For the words of all the sentences, end to end."""
    docs = [as_doc(nlp, sentence.words) for sentence in sentences]
    if nlp.vocab.lang == ANY_LANGUAGE:
        for doc, sentence in zip(docs, sentences, strict=True):
            settle(doc, sentence.meta.get("lang") or ANY_LANGUAGE)
    return detector_of(nlp).predict(docs)


def outcomes_on(nlp: Language, sentences: Sequence[Sentence]) -> Outcomes:
    examples = as_examples(nlp, sentences)
    for example, sentence in zip(examples, sentences, strict=True):
        example.predicted.user_data[SCORED_TOKENS] = [y is not None for y in sentence.labels]
    tag(nlp, [example.predicted for example in examples])
    return collect_outcomes(examples)


def marks_on(nlp: Language, sentences: Sequence[Sentence]) -> list[list[bool]]:
    docs = nlp.pipe(as_doc(nlp, sentence.words) for sentence in sentences)
    return [[token._.is_metaphor for token in doc] for doc in docs]
