"""Gold labels on a Doc."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_admul.doc.fields import METAPHOR_LABEL
from spacy_admul.doc.spans import runs
from spacy_admul.outputs import METAPHOR, WORD_CLASS
from spacy_admul.word_classes import OLDER_TAGS

# Per task: the span group that holds its gold, and the labels of classes 0 and 1.
GOLD_SPANS = {
    "metaphor": ("metaphor_gold", ("LITERAL", METAPHOR_LABEL)),
    "sense": ("sense_gold", ("BASIC", "NON_BASIC")),
    "idiom": ("idiom_gold", ("PLAIN", "IDIOM")),
}
# Keys of user_data: the task whose classifier learns a Doc's gold, if not the gold's own; and the
# only tokens that will be scored, which spares the pair form the others.
TRAINED_AS, SCORED_TOKENS = "admul_trained_as", "admul_scored_tokens"
_EXTRAS = "admul"


def gold_task(doc: Doc) -> str | None:
    return next((task for task, (key, _) in GOLD_SPANS.items() if key in doc.spans), None)


def wanted_tokens(docs: Sequence[Doc]) -> np.ndarray:
    flags = (doc.user_data.get(SCORED_TOKENS) or [True] * len(doc) for doc in docs)
    return np.fromiter(chain.from_iterable(flags), bool)


def has_gold_tokens(example: Example) -> bool:
    """Whether both Docs are cut alike, which spares spaCy's slow alignment."""
    ours, gold = example.predicted, example.reference
    return len(ours) == len(gold) and all(
        a.orth == b.orth or a.text.lower() == b.text.lower()
        for a, b in zip(ours, gold, strict=True)
    )


@dataclass
class Sentence:
    """Labelled words, as every corpus reader gives them. A label of None means unlabelled."""

    words: list[str]
    labels: list[int | None]
    pos: list[str] | None = None
    spaces: list[bool] | None = None
    task: str = "metaphor"
    meta: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, list[Any]] = field(default_factory=dict)
    """Gold for other outputs, by name: a value for each word, or None."""
    teacher: dict[str, list[Any]] = field(default_factory=dict)
    """A teacher's answers, in the same form."""

    def values(self, name: str) -> list[Any] | None:
        """The gold for any output, if there is some."""
        if name == WORD_CLASS.name:
            return self.pos and [OLDER_TAGS.get(tag, tag) or None for tag in self.pos]
        return self.labels if name == METAPHOR.name else self.outputs.get(name)

    def to_doc(self, vocab: Vocab) -> Doc:
        doc = Doc(vocab, words=self.words, spaces=self.spaces, pos=self.pos)
        key, names = GOLD_SPANS[self.task]
        doc.spans[key] = [
            Span(doc, start, end, name)
            for value, name in enumerate(names)
            for start, end in runs(np.array([label == value for label in self.labels], bool))
        ]
        doc.user_data[_EXTRAS] = {
            "meta": self.meta,
            "outputs": self.outputs,
            "teacher": self.teacher,
        }
        return doc

    @classmethod
    def from_doc(cls, doc: Doc) -> Sentence | None:
        """The gold that a Doc holds, or None if it holds none."""
        task = gold_task(doc)
        if task is None:
            return None
        key, names = GOLD_SPANS[task]
        labels: list[int | None] = [None] * len(doc)
        for span in doc.spans[key]:
            if span.label_ not in names:
                raise ValueError(f"Spans in '{key}' are labelled {names}, not '{span.label_}'.")
            labels[span.start : span.end] = [names.index(span.label_)] * len(span)
        return cls(
            words=[token.text for token in doc],
            labels=labels,
            pos=[token.pos_ for token in doc] if doc.has_annotation("POS") else None,
            spaces=[bool(token.whitespace_) for token in doc],
            task=task,
            **_extras(doc),
        )


def _extras(doc: Doc) -> dict[str, Any]:
    extras = doc.user_data.get(_EXTRAS, {})
    outputs, teacher = extras.get("outputs", {}), extras.get("teacher", {})
    if "novelty" in extras:
        # Format 1 knew one other output, and a teacher's metaphor scores.
        outputs, teacher = {"novelty": extras["novelty"]}, {METAPHOR.name: teacher}
    # A DocBin gives lists back as tuples.
    return {
        "meta": extras.get("meta", {}),
        "outputs": {name: list(values) for name, values in outputs.items() if values},
        "teacher": {name: list(values) for name, values in teacher.items() if values},
    }
