"""SemCor as basic sense discrimination: is a word used in its first WordNet sense?"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from spacy_admul.corpora.published.nltk_data import open_semcor, open_wordnet
from spacy_admul.doc.gold import Sentence

# A sense key's first digit is WordNet's part of speech; 5 is an adjective satellite.
_PARTS_OF_SPEECH = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def read_semcor(nltk_folder: Path, more_senses_than: int = 3) -> Iterator[Sentence]:
    """Every sentence, labelled only on words with more senses than `more_senses_than`."""
    semcor, wordnet = open_semcor(nltk_folder), open_wordnet(nltk_folder)

    @cache
    def n_senses(lemma: str, pos: str) -> int:
        return len({entry.synset() for entry in wordnet.lemmas(lemma, pos)})

    def label(element: Any) -> int | None:
        lemma, senses = element.get("lemma"), element.get("wnsn", "0").split(";")
        pos = _PARTS_OF_SPEECH.get(element.get("lexsn", "")[:1])
        if not lemma or not pos or senses == ["0"] or element.get("pn"):
            return None
        return int("1" not in senses) if n_senses(lemma, pos) > more_senses_than else None

    for file in semcor.fileids():
        for node in semcor.xml(file).iter("s"):
            sentence = Sentence([], [], task="sense", meta={"doc": file})
            for element in node:
                # The first word of a unit such as "took_place" carries its label.
                for i, word in enumerate((element.text or "").replace("_", " ").split()):
                    sentence.words.append(word)
                    sentence.labels.append(None if i else label(element))
            if sentence.words:
                yield sentence
