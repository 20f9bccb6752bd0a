"""Which words say the opposite of each other, by WordNet, a list of scales, and affixes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import sparse

from spacy_admul.paraphrase.forms import lemmas_of
from spacy_admul.paraphrase.thesaurus import Thesaurus

# Below this, only rare senses of both words are opposed.
_LEAST_CONTRAST = 0.05
_PREFIXES = (
    *(("", negation) for negation in ("un", "in", "im", "il", "ir", "non", "dis", "mis", "anti")),
    *(("over", "under"), ("up", "down"), ("in", "out"), ("in", "ex"), ("in", "de"), ("en", "dis")),
)


class Opposites:
    def __init__(self, thesaurus: Thesaurus, scales: Path) -> None:
        self._thesaurus = thesaurus
        lines = [line.split() for line in scales.read_text("utf-8").splitlines()]
        # The two ends of scale n are 2n and 2n + 1.
        self._ends: dict[str, set[int]] = defaultdict(set)
        for end, (_, *lemmas) in enumerate(line for line in lines if line[:1] in (["+"], ["-"])):
            for lemma in lemmas:
                self._ends[lemma].add(end)

    def among(self, words: Sequence[str], senses: sparse.csr_array) -> np.ndarray:
        """For each pair of words, whether they are opposed. `senses` has a row for each."""
        against, along = self._thesaurus.contrasts(senses)
        opposed = against > np.maximum(along, _LEAST_CONTRAST)
        lemmas = list(map(lemmas_of, words))
        ends = [set().union(*(self._ends.get(lemma, ()) for lemma in own)) for own in lemmas]
        others = [{end ^ 1 for end in own} for own in ends]
        negations = [set().union(*map(_negations, own)) for own in lemmas]
        for i, j in combinations(range(len(words)), 2):
            across, beside = len(ends[i] & others[j]), len(ends[i] & ends[j])
            if negations[i] & lemmas[j] or negations[j] & lemmas[i]:
                opposed[i, j] = opposed[j, i] = True
            elif across or beside:
                # The scales overrule WordNet, in which to jump is also to parachute.
                opposed[i, j] = opposed[j, i] = across >= beside
        return opposed


def _negations(word: str) -> set[str]:
    """Most of these are no words."""
    found = {new + word.removeprefix(old) for old, new in _PREFIXES if word.startswith(old)}
    return found | {word.removesuffix("ful") + "less"}
