"""From the tagging head's logits to each output's values."""

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np
from spacy.tokens import Doc

from spacy_admul.doc.remembering import language_of
from spacy_admul.doc.respelling import lemmas_at, words_at
from spacy_admul.doc.words import word_mask
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.dictionaries import has_dictionary
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.lexical.lemmas import lemmatize
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.outputs import METAPHOR, WORD_CLASS, Output, with_standard
from spacy_admul.runtime.description import Description
from spacy_admul.word_classes import CONTENT_CLASSES

# From this score, a word is enough of a metaphor for a teacher's `metaphors_only` outputs.
_TAUGHT_FROM_SCORE = 0.25


def check_selection(words: str, outputs: Sequence[Output]) -> None:
    """Whether weights with these outputs can serve the setting `words`."""
    needs = {"all": METAPHOR.name, "content": WORD_CLASS.name}
    needs |= {output.flag: output.name for output in with_standard(outputs) if output.flag}
    if words not in needs:
        raise AdmulError(f"words is one of {', '.join(map(repr, needs))}, not '{words}'.")
    if not any(output.learned and output.name == needs[words] for output in outputs):
        lacking = "word classes" if words == "content" else needs[words]
        raise AdmulError(
            f"words='{words}' needs weights that were trained with {lacking}, "
            "such as 'fast', 'accurate' or 'multilingual'."
        )


class Values:
    """What a model says of some tokens. `logits` is (tokens, columns), not yet calibrated."""

    def __init__(self, description: Description, logits: np.ndarray, docs: Sequence[Doc]) -> None:
        self._description = description
        self._columns = description.columns
        self._logits = logits
        self._docs = docs

    def under(self, description: Description) -> Values:
        """The same logits with another calibration."""
        return Values(description, self._logits, self._docs)

    def logits(self, output: Output) -> np.ndarray:
        return self._logits[:, self._columns[output.name]]

    def probabilities(self, output: Output) -> np.ndarray:
        """Calibrated: (tokens, the output's width)."""
        logits = output.slope * self.logits(output) + output.intercept
        if not output.labels:
            return np.exp(-np.logaddexp(0, -logits))
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def of(self, output: Output) -> np.ndarray:
        """The head's own answer for every token, whether the output applies to it or not."""
        if output.labels:
            return np.array(output.labels, object)[self.logits(output).argmax(1)]
        return self.probabilities(output)[:, 0].astype(np.float64)

    def shown(self, output: Output, marked: np.ndarray) -> np.ndarray:
        """As users see it: capped, and empty on the tokens that it doesn't apply to."""
        values = np.minimum(self.of(output), self.scores) if output.capped else self.of(output)
        values[~self.applies(output, marked)] = output.empty
        return values

    def applies(self, output: Output, marked: np.ndarray) -> np.ndarray:
        rows = marked if "marked" in output.words else np.ones_like(marked)
        return rows & self.is_word & self.is_content if "content" in output.words else rows

    def selected(self, words: str, marked: np.ndarray) -> np.ndarray:
        """The marks that the setting `words` keeps."""
        for output in self._description.learned.values():
            if output.flag == words:
                return marked & (self.shown(output, marked) >= output.threshold)
        return marked & self.is_content if words == "content" else marked

    def teachable(self, output: Output) -> np.ndarray:
        """The tokens on which the head was trained to answer."""
        rows = self.scores >= (_TAUGHT_FROM_SCORE if output.metaphors_only else 0)
        return rows & self.is_content if "content" in output.words else rows

    @cached_property
    def is_word(self) -> np.ndarray:
        return np.concatenate([np.zeros(0, bool), *map(word_mask, self._docs)])

    @cached_property
    def scores(self) -> np.ndarray:
        return self.of(self._description.learned[METAPHOR.name])

    @cached_property
    def word_classes(self) -> np.ndarray:
        output = self._description.learned.get(WORD_CLASS.name)
        return self.of(output) if output else np.full(len(self._logits), "", object)

    @cached_property
    def is_content(self) -> np.ndarray:
        """Without word classes, no word is known to be a function word."""
        output = self._description.learned.get(WORD_CLASS.name)
        if not output:
            return np.ones(len(self._logits), bool)
        by_label = np.array([label in CONTENT_CLASSES for label in output.labels])
        return by_label[self.logits(output).argmax(1)]

    @cached_property
    def languages(self) -> dict[str, np.ndarray]:
        """The rows of each language. Weights for one language take every Doc to be in it."""
        if self._description.lang != ANY_LANGUAGE:
            return {self._description.lang: np.ones(len(self._logits), bool)}
        langs, lengths = np.array(list(map(language_of, self._docs))), list(map(len, self._docs))
        return {lang: np.repeat(langs == lang, lengths) for lang in set(langs.tolist())}

    def listed(
        self, output: Output, lexicon: WordLabels, marked: np.ndarray, lang: str
    ) -> dict[int, str]:
        """By row, the labels of the words in `lang` that the lexicon has. Among several, the head
        chooses."""
        rows = np.flatnonzero(self.applies(output, marked) & self.languages[lang]).tolist()
        words, classes = words_at(self._docs, rows), self.word_classes[rows].tolist()
        # A Doc's own lemmas serve where we have no dictionary, as for Japanese.
        own = [] if lang == "en" or has_dictionary(lang) else lemmas_at(self._docs, rows)
        labels = {}
        for row, word, pos, lemma in zip_longest(rows, words, classes, own):
            found = lexicon.get(word, lemma or lemmatize(word, pos, lang), pos)
            if len(found) > 1 and output.learned:
                odds = dict(zip(output.labels, self.logits(output)[row].tolist(), strict=True))
                found = [max(found, key=lambda label: odds.get(label, -np.inf))]
            if found:
                labels[row] = found[0]
        return labels
