"""How WordNet relates words. `write_wordnet_table` makes the file that this reads."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from spacy_admul.paraphrase.forms import lemmas_of

RELATIONS = ("same_sense", "broader", "near", "cousin", "defines", "defined_by", "like_definition")
# How much less a link counts than the sense that it starts from.
_DECAY = 0.5
_OTHER_CLASS = 0.1


class Thesaurus:
    """A word is a row of weights over senses, and a link between senses is a sparse matrix."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            arrays = dict(file)
        self._rows = {w: i for i, w in enumerate(arrays["words"].tobytes().decode().split())}
        self._classes = arrays["classes"].astype(str)
        self._abusive = arrays["abusive"].astype(np.float32)
        n_senses = len(self._classes)

        def matrix(name: str, width: int = n_senses) -> sparse.csr_array:
            starts = np.cumulative_sum(
                arrays[f"{name}_counts"], dtype=np.int32, include_initial=True
            )
            ones = np.ones(len(arrays[name]), np.float32)
            return sparse.csr_array((ones, arrays[name], starts), (len(starts) - 1, width))

        self._senses = matrix("senses")
        self._senses.data[:] = _commonness(self._senses.indptr, self._classes[self._senses.indices])
        self._broader, self._derived = matrix("broader"), matrix("derived")
        self._near = (self._broader + self._broader.T + matrix("akin")).tocsr()
        self._opposite = matrix("opposite")
        self._defining = matrix("defining", len(self._rows))

    def knows(self, word: str) -> bool:
        return any(lemma in self._rows for lemma in lemmas_of(word))

    def senses(self, words: Sequence[str]) -> sparse.csr_array:
        """(words, senses), for words in any form."""
        return self._lemmas(words) @ self._senses

    def senses_as(self, word: str, lemma: str, pos: str) -> sparse.csr_array:
        """One row, in which senses of other word classes count for little."""
        row = self.senses([word if self.knows(word) else lemma])
        row.data *= np.where(self._classes[row.indices] == pos, 1, _OTHER_CLASS)
        return row

    def abusive_share(self, senses: sparse.csr_array) -> np.ndarray:
        """For each row, the weight of its senses that are slurs or obscene."""
        return senses @ self._abusive

    def closeness(self, own: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
        """A quick measure, for a whole vocabulary."""
        return others @ (own + _DECAY * own @ self._near).toarray()[0]

    def relations(
        self, word: str, own: sparse.csr_array, words: Sequence[str], others: sparse.csr_array
    ) -> np.ndarray:
        """(words, RELATIONS). `own` and `others` are the senses of `word` and `words`."""
        near = own @ self._near
        shared = [others @ row.T for row in (own, own @ self._broader, near, near @ self._near)]
        defines = self._lemmas(words) @ (own @ self._defining).T
        defined_by = others @ self._defining @ self._lemmas([word]).T
        ours, theirs = (rows @ self._descriptions for rows in (own, others))
        lengths = [np.sqrt((rows * rows).sum(1)) + 1e-6 for rows in (ours, theirs)]
        alike = (theirs @ ours.T).toarray()[:, 0] / (lengths[0] * lengths[1])
        columns = [column.toarray()[:, 0] for column in (*shared, defines, defined_by)]
        return np.sqrt(np.column_stack([*np.minimum(columns, 1), alike]))

    def derives(self, own: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
        """Whether each shares a sense with the word, or has one that is made from one of its."""
        return (others @ (own + own @ self._derived).T).toarray()[:, 0] > 0

    def contrasts(self, senses: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """For each pair of rows, how far they lead to opposite senses, and how far to the same.

        "Soar" has no antonym, but is a way to rise, and "plunge" is a way to fall.
        """
        poles = senses @ self._poles
        against = (poles @ self._opposite @ poles.T).toarray()
        return np.maximum(against, against.T), (poles @ poles.T).toarray()

    @cached_property
    def _poles(self) -> sparse.csr_array:
        """For each sense, those with an antonym that it is, is a kind of, or is made from."""
        same = sparse.eye_array(len(self._classes), dtype=np.float32, format="csr")
        up = same + _DECAY * self._broader @ (same + _DECAY * self._broader)
        has_antonym = sparse.diags_array((self._opposite.sum(1) > 0).astype(np.float32))
        return ((same + _DECAY * self._derived) @ (up @ has_antonym)).tocsr()

    @cached_property
    def _descriptions(self) -> sparse.csr_array:
        """For each sense, its words, those of the broader sense, and those that define it."""
        named = (self._senses.T > 0).astype(np.float32).tocsr()
        words = self._defining + named + self._broader @ named
        rarity = np.log(words.shape[0] / (1 + (words > 0).sum(0)))
        return (words @ sparse.diags_array(rarity.astype(np.float32))).tocsr()

    def _lemmas(self, words: Sequence[str]) -> sparse.csr_array:
        rows = [sorted(self._rows[x] for x in lemmas_of(w) if x in self._rows) for w in words]
        starts = np.cumsum([0, *map(len, rows)])
        columns = np.array([i for own in rows for i in own], np.int32)
        ones = np.ones(len(columns), np.float32)
        return sparse.csr_array((ones, columns, starts), (len(words), len(self._rows)))


def _commonness(starts: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A weight for each sense of each word, by its rank among those of its word class."""
    places = np.arange(len(classes))
    is_first = np.append(True, classes[1:] != classes[:-1])
    is_first[starts[starts < len(classes)]] = True
    ranks = places - np.maximum.accumulate(np.where(is_first, places, 0))
    return (1 + ranks) ** -0.7
