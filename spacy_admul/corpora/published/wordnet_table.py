"""The part of WordNet that paraphrasing reads, as one small file of arrays."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spacy_admul.corpora.published.nltk_data import open_wordnet

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

_WORD = re.compile(r"[a-z]{2,}")
_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
_ABUSE = {"ethnic_slur.n.01", "obscenity.n.02", "disparagement.n.01"}


def write_wordnet_table(nltk_data: Path, path: Path) -> None:
    """Words, their senses, and links between senses. See `Thesaurus` for the arrays."""
    wordnet = open_wordnet(nltk_data)
    synsets = [s for s in wordnet.all_synsets() if _words_of(s) or s.pos() == "v"]
    number = {synset: i for i, synset in enumerate(synsets)}
    words = sorted({word for synset in synsets for word in _words_of(synset)})
    row = {word: i for i, word in enumerate(words)}
    lemma_of = cache(wordnet.morphy)

    def links(targets: Iterable[Iterable[Synset]]) -> list[list[int]]:
        return [sorted({number[s] for s in linked if s in number}) for linked in targets]

    def through_words(synset: Synset, relation: str) -> list[Synset]:
        return [other.synset() for own in synset.lemmas() for other in getattr(own, relation)()]

    def defining(synset: Synset) -> list[int]:
        lemmas = map(lemma_of, _WORD.findall(synset.definition()))
        return sorted({row[lemma] for lemma in lemmas if lemma in row})

    # WordNet lists a word's senses by word class, and within that the commonest first.
    senses = [[number[s] for s in wordnet.synsets(w) if w in s.lemma_names()] for w in words]
    tables = {
        "senses": senses,
        "broader": links(
            [*s.hypernyms(), *(s.similar_tos() if s.pos() == "s" else ())] for s in synsets
        ),
        "akin": links([*s.also_sees(), *s.verb_groups()] for s in synsets),
        "derived": links(
            through_words(s, "derivationally_related_forms") + through_words(s, "pertainyms")
            for s in synsets
        ),
        "opposite": links(through_words(s, "antonyms") for s in synsets),
        "defining": list(map(defining, synsets)),
    }
    arrays = {
        "words": np.frombuffer(" ".join(words).encode(), np.uint8),
        "classes": np.array([_CLASSES[s.pos()] for s in synsets], "S"),
        "abusive": np.array([any(d.name() in _ABUSE for d in s.usage_domains()) for s in synsets]),
    }
    for name, rows in tables.items():
        arrays[name] = np.array([i for linked in rows for i in linked], np.int32)
        arrays[f"{name}_counts"] = np.array(list(map(len, rows)), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **arrays)  # type: ignore[arg-type]


def _words_of(synset: Synset) -> list[str]:
    """Single words in lower case, which leaves out names."""
    return [name for name in synset.lemma_names() if _WORD.fullmatch(name)]
