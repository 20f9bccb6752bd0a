"""From a place to a short list of words that fit its grammar, with what is known of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from spacy_admul.paraphrase import forms
from spacy_admul.paraphrase.masked_words import QUESTIONS, MaskedWords
from spacy_admul.paraphrase.opposites import Opposites
from spacy_admul.paraphrase.place import Place
from spacy_admul.paraphrase.thesaurus import RELATIONS, Thesaurus
from spacy_admul.paraphrase.trial import Readings, Trial
from spacy_admul.runtime.weights import Weights

DATA = Path(__file__).with_name("data")
WORDNET_FILE = "wordnet.npz"
ENCODER_FEATURES = (*QUESTIONS, *(f"{name}_any_form" for name in QUESTIONS), "likeness")
FEATURES = (
    *ENCODER_FEATURES,
    *("likeness_if_whole", "rarity", "length"),
    *RELATIONS,
    *("same_state", "same_neighbours", "same_class", "metaphor", "vividness"),
)
# A rough score picks the short list. Its weights are rounded from a fit on a few targets.
_QUESTION_WEIGHTS = np.array([0.35, 0.25, 0.25, -0.1])
_LIKENESS_WEIGHT, _WORDNET_WEIGHT = 2.5, 1.5
_LOOKED_AT, _SHORT_LIST = 120, 20
_MOST_ABUSIVE = 0.5


@dataclass
class Candidates:
    lemma: str
    """Of the word in the text."""
    words: list[str]
    lemmas: list[str]
    features: np.ndarray
    """(words, FEATURES)"""
    opposed: np.ndarray
    """For each pair among the word in the text, which is first, and `words`."""


@dataclass
class _ShortList:
    pos: str
    rows: list[int]
    senses: sparse.csr_array
    features: np.ndarray


class CandidateFinder:
    def __init__(self, encoder: Weights, data: Path = DATA) -> None:
        self._thesaurus = Thesaurus(data / WORDNET_FILE)
        self._opposites = Opposites(self._thesaurus, DATA / "scales.txt")
        self.trial = Trial()
        self._encoder = MaskedWords(encoder, self._is_word)
        self._words = self._encoder.words
        self._senses = self._thesaurus.senses(self._words)
        self._is_barred = self._thesaurus.abusive_share(self._senses) >= _MOST_ABUSIVE
        lines = (DATA / "never.txt").read_text("utf-8").splitlines()
        never = [word for line in lines if not line.startswith("#") for word in line.split()]
        self._is_barred |= np.isin(self._words, never)
        self._forms: dict[str, list[int]] = {}
        for row, word in enumerate(self._words):
            for lemma in forms.lemmas_of(word):
                self._forms.setdefault(lemma, []).append(row)

    def _is_word(self, piece: str) -> bool:
        """In two dictionaries, which leaves out names, abbreviations and the starts of words."""
        is_plain = piece.isalpha() and piece.islower()
        return is_plain and bool(forms.readings(piece)) and self._thesaurus.knows(piece)

    def __call__(self, places: Sequence[Place]) -> list[Candidates]:
        return self.from_states(places, self._encoder.ask(places))

    def from_states(self, places: Sequence[Place], states: np.ndarray) -> list[Candidates]:
        originals = self.trial(places, [[place.word] for place in places])
        lists = list(
            map(self._short_list, places, states, map(self._word_class, originals), strict=True)
        )
        words = [
            [p.word, *(self._words[r] for r in s.rows)] for p, s in zip(places, lists, strict=True)
        ]
        return list(map(self._candidates, words, lists, self.trial(places, words), strict=True))

    def _word_class(self, reading: Readings) -> str:
        chances = dict(zip(self.trial.classes, reading.classes[0].tolist(), strict=True))
        chances["NOUN"] += chances["PROPN"]
        return max(forms.OPEN_CLASSES, key=chances.__getitem__)

    def _short_list(self, place: Place, states: np.ndarray, pos: str) -> _ShortList:
        answers, likeness = self._encoder.answer(states, place.word)
        senses = self._thesaurus.senses_as(place.word, forms.lemma_of(place.word, pos), pos)
        scores = _QUESTION_WEIGHTS @ answers + _LIKENESS_WEIGHT * likeness
        scores += _WORDNET_WEIGHT * np.sqrt(
            self._thesaurus.closeness(senses, self._senses).clip(0, 1)
        )
        best = np.argsort(-np.where(self._is_barred, -np.inf, scores), kind="stable")[:_LOOKED_AT]
        tag = self._tag(place.word, pos, best, answers[QUESTIONS.index("restated")])
        rows = list(islice(self._fitting(place, pos, tag, senses, best), _SHORT_LIST))
        kin = [self._forms[forms.lemma_of(self._words[row], pos)] for row in rows]
        any_form = np.array([answers[:, own].max(1) for own in kin]).reshape(-1, len(QUESTIONS))
        features = [
            *(answers[:, rows].T, any_form, likeness[rows]),
            # The pieces of a rare word say little of its meaning.
            likeness[rows] * self._encoder.is_whole(place.word),
            self._encoder.rarity[rows],
            np.log([len(self._words[row]) for row in rows]),
        ]
        return _ShortList(pos, rows, senses, np.column_stack(features))

    def _tag(self, word: str, pos: str, rows: np.ndarray, fit: np.ndarray) -> str | None:
        """The word's inflection. Where "hit" could be several, the words that fit there decide."""
        tags = forms.tags_of(word, pos)
        if len(tags) < 2:
            return tags[0] if tags else None
        others = {row: forms.tags_of(self._words[row], pos) for row in rows.tolist()}
        return max(tags, key=lambda tag: sum(np.exp(fit[r]) for r in others if tag in others[r]))

    def _fitting(
        self, place: Place, pos: str, tag: str | None, senses: sparse.csr_array, rows: np.ndarray
    ) -> Iterator[int]:
        """Those of `rows` that suit the grammar, one for each lemma, without the word's own."""
        previous = next((t for t in reversed(place.before) if any(map(str.isalnum, t))), "")
        neighbours = {token.strip().lower() for token in (*place.before[-3:], *place.after[:3])}
        related = self._thesaurus.derives(senses, self._senses[rows])
        seen = {forms.lemma_of(place.word, pos)}
        for row, is_related in zip(rows.tolist(), related.tolist(), strict=True):
            word = self._words[row]
            lemma = forms.lemma_of(word, pos)
            if (
                lemma not in seen
                and word not in neighbours
                and forms.follows(previous, word)
                and forms.has_form(word, pos, tag)
                and not forms.is_own_form(place.word, word, related=is_related)
            ):
                seen.add(lemma)
                yield row

    def _candidates(self, words: list[str], listed: _ShortList, tried: Readings) -> Candidates:
        """The first of `words` is the one in the text."""
        senses = self._senses[listed.rows]
        cosines = (tried.states[1:] * tried.states[0]).sum(2)
        around = np.delete(1 - cosines, tried.at, 1).sum(1)
        features = [
            listed.features,
            self._thesaurus.relations(words[0], listed.senses, words[1:], senses),
            cosines[:, tried.at],
            -np.log(around.clip(0) + 0.01),
            tried.classes[1:] @ tried.classes[0],
            tried.metaphor[1:],
            tried.vividness[1:],
        ]
        lemma, *lemmas = (forms.lemma_of(word, listed.pos) for word in words)
        opposed = self._opposites.among(words, sparse.vstack([listed.senses, senses], format="csr"))
        return Candidates(lemma, words[1:], lemmas, np.column_stack(features), opposed)
