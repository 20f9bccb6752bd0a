"""Labelled sentences as users would bring them: in other typography, or as running text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from spacy.language import Language
from spacy.training import Example

from spacy_admul.doc.gold import Sentence

_PARAGRAPH_SENTENCES = 8
_ATTACHED_LEFT = {*",.;:!?)]’", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "'"}
_ATTACHED_RIGHT = set("([‘")

TYPOGRAPHY: dict[str, Callable[[str], str]] = {
    "lower case": str.lower,
    "capitals": str.upper,
    "title case": str.title,
    "curly quotes": lambda word: {"‘": "“", "’": "”", '"': "”"}.get(word, word.replace("'", "’")),
}


def retyped(sentences: Sequence[Sentence], change: Callable[[str], str]) -> list[Sentence]:
    return [replace(sentence, words=list(map(change, sentence.words))) for sentence in sentences]


def as_raw_paragraphs(nlp: Language, sentences: Sequence[Sentence]) -> Iterator[Example]:
    """Consecutive sentences as one plain string, which the pipeline has to tokenise and split."""
    for _, text in groupby(sentences, lambda sentence: sentence.meta["doc"]):
        in_order = list(text)
        for start in range(0, len(in_order), _PARAGRAPH_SENTENCES):
            paragraph = in_order[start : start + _PARAGRAPH_SENTENCES]
            words = [word for sentence in paragraph for word in sentence.words]
            labels = [label for sentence in paragraph for label in sentence.labels]
            spaces = [
                word not in _ATTACHED_RIGHT and following.lower() not in _ATTACHED_LEFT
                for word, following in zip(words, [*words[1:], "."], strict=True)
            ]
            gold = Sentence(words, labels, spaces=spaces).to_doc(nlp.vocab)
            yield Example(nlp.make_doc(gold.text), gold)
