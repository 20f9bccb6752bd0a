"""Corrects words that no dictionary knows. SymSpell proposes, and the neighbours help to choose."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files

import lemminflect
from symspellpy import SymSpell, Verbosity

from spacy_admul.lexical.typos import typo_cost

# SymSpell's list is mostly British.
_TO_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        ("(?<=..)our", "or"),
        ("(?<=..[iy])s(?=e|ing|ation|abl)", "z"),
        ("ll(?=ed|ing|er|or|ous)", "l"),
        ("(?<=[tb])re(?=s?$)", "er"),
        ("(?<=en)c(?=e)", "s"),
        ("(?<=.)[ao]e", "e"),
        ("(?<=[fkrt]il)(?=s?$|ful|ment)", "l"),
    ]
]
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{2,23}")
_FILLER = re.compile(r"e+r+m+|[mh]+|[aou]+h+m*|u+m+")
# The tokenizer cuts "gonna" and "shan't" into parts that are no words.
_SECOND_HALVES = frozenset({"na", "ta", "n't", "n’t", "nt"})
_BEFORE_A_CAPITAL = frozenset({"", ".", "!", "?"})
# Log scores. Left as typed, a word has this one; a capital makes it likelier to be a name.
_AS_TYPED, _AS_TYPED_WITH_CAPITAL = -27.0, -19.0
_FREQUENCY_WEIGHT, _CONTEXT_WEIGHT = 0.8, 0.7
_CANDIDATES = 12


class Speller:
    def __init__(self) -> None:
        self._symspell = SymSpell(max_dictionary_edit_distance=2, prefix_length=6)
        data = files("symspellpy")
        self._symspell.load_dictionary(str(data / "frequency_dictionary_en_82_765.txt"), 0, 1)
        self._symspell.load_bigram_dictionary(
            str(data / "frequency_bigramdictionary_en_243_342.txt"), 0, 2
        )
        self._words, self._pairs = self._symspell.words, self._symspell.bigrams
        for word, count in list(self._words.items()):
            for pattern, ending in _TO_AMERICAN:
                american = pattern.sub(ending, word)
                if american not in self._words and lemminflect.getAllLemmas(american):
                    self._symspell.create_dictionary_entry(american, count)
        self._n_words, self._n_pairs = sum(self._words.values()), sum(self._pairs.values())
        self._rarest_pair = min(self._pairs.values())
        self._candidates = lru_cache(2**15)(self._find_candidates)

    def __call__(self, words: Sequence[str]) -> dict[int, str]:
        """Corrections by position. One may be two words ("a lot")."""
        corrections: dict[int, str] = {}
        for i, word in enumerate(words):
            typed = word.lower()
            if typed in self._words or not _PLAIN_WORD.fullmatch(word):
                continue
            before = corrections.get(i - 1, words[i - 1]).lower() if i else ""
            after = words[i + 1].lower() if i + 1 < len(words) else ""
            has_capital = word != typed
            if after in _SECOND_HALVES or (has_capital and before not in _BEFORE_A_CAPITAL):
                continue
            scores = {typed: _AS_TYPED_WITH_CAPITAL if has_capital else _AS_TYPED} | {
                meant: score + _CONTEXT_WEIGHT * self._fit(before, meant, after)
                for score, meant in self._candidates(typed)
            }
            if (best := max(scores, key=scores.__getitem__)) != typed:
                corrections[i] = best.capitalize() if has_capital else best
        return corrections

    def _find_candidates(self, typed: str) -> list[tuple[float, str]]:
        """The likeliest corrections whatever the context, with their scores."""
        if _FILLER.fullmatch(typed) or lemminflect.getAllLemmas(typed):
            return []
        counts = {s.term: s.count for s in self._symspell.lookup(typed, Verbosity.ALL)}
        shares = {meant: count / self._n_words for meant, count in counts.items()}
        shares |= {pair: self._pairs[pair] / self._n_pairs for pair in self._splits(typed)}
        scored = [
            (_FREQUENCY_WEIGHT * math.log(share) - typo_cost(typed, meant), meant)
            for meant, share in shares.items()
        ]
        return sorted(scored, reverse=True)[:_CANDIDATES]

    def _splits(self, typed: str) -> Iterator[str]:
        pairs = (f"{typed[:cut]} {typed[cut:]}" for cut in range(1, len(typed)))
        return (pair for pair in pairs if pair in self._pairs)

    def _fit(self, before: str, meant: str, after: str) -> float:
        parts = meant.split()
        return self._association(before.rpartition(" ")[2], parts[0]) + self._association(
            parts[-1], after
        )

    def _association(self, first: str, second: str) -> float:
        """How much more often than by chance the two words are neighbours, as a logarithm."""
        if first not in self._words or second not in self._words:
            return 0.0
        chance = self._words[first] * self._words[second] / self._n_words**2 * self._n_pairs
        # A pair that isn't listed is rarer than any that is.
        count = self._pairs.get(f"{first} {second}") or min(chance, self._rarest_pair) / 3
        return math.log(count / chance)
