"""Places in, plain words out."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from spacy_admul.paraphrase.candidates import DATA, CandidateFinder
from spacy_admul.paraphrase.forms import with_capitals
from spacy_admul.paraphrase.place import Place
from spacy_admul.paraphrase.ranker import RANKER_FILE, Ranker
from spacy_admul.runtime.weights import Weights

# Enough to keep the threads busy, and few enough to need little memory and to stop at Ctrl-C.
PLACES_AT_ONCE = 32


class Paraphraser:
    def __init__(self, encoder: Weights, data: Path = DATA) -> None:
        self._find = CandidateFinder(encoder, data)
        self._ranker = Ranker.load(data / RANKER_FILE)
        self._data, self._revision = data, encoder.description.revision

    @property
    def digest(self) -> str:
        """Identifies the models and tables that the paraphrases depend on."""
        hasher = hashlib.sha256(f"{self._revision} {self._find.trial.digest}".encode())
        for path in sorted(self._data.iterdir()):
            hasher.update(path.read_bytes())
        return hasher.hexdigest()

    def __call__(self, places: Sequence[Place]) -> list[list[str]]:
        distinct = [place for place in dict.fromkeys(places) if place.is_word]
        chosen: dict[Place, list[str]] = {}
        for start in range(0, len(distinct), PLACES_AT_ONCE):
            some = distinct[start : start + PLACES_AT_ONCE]
            chosen.update(zip(some, map(self._ranker.choose, self._find(some)), strict=True))
        return [[with_capitals(word, p.written) for word in chosen.get(p, ())] for p in places]
