"""Keeps evaluation text out of training and distillation."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.corpora.published.nltk_data import open_wordnet

_LETTERS = re.compile(r"[^\W_]+")
# Shorter sentences ("Yes, I know") and shorter runs of words recur by chance.
_SHORTEST_SENTENCE, _RUN = 3, 8
_EVALUATION_SETS = (
    *("vua/test_full", "vua/dev", "mohx", "trofi"),
    *("vivid/dev/meta4xnli", "vivid/meta4xnli_test", "vivid/nominal", "vivid/lcc_domains"),
)


class HeldOut:
    """Recognises these texts again, whole or in part, whatever their case and punctuation."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key for text in texts for key in _keys(text)}

    def overlaps(self, words: Sequence[str]) -> bool:
        return not self._keys.isdisjoint(_keys(" ".join(words)))


def evaluation_text(nltk_folder: Path, corpus: Path) -> HeldOut:
    """The converted dev and test sets, and WordNet's examples, from which MOH-X is drawn."""
    texts = [e for synset in open_wordnet(nltk_folder).all_synsets() for e in synset.examples()]
    for path in (corpus / f"{name}.spacy" for name in _EVALUATION_SETS):
        # Only the shipped weights' workflows convert the sets of vividness.
        if path.exists() or "vivid" not in path.relative_to(corpus).parts:
            texts += [" ".join(sentence.words) for sentence in read_docbin(path)]
    return HeldOut(texts)


def _keys(text: str) -> list[str]:
    words = _LETTERS.findall(text.lower().replace("n't", " n t"))
    if len(words) < _SHORTEST_SENTENCE:
        return []
    return ["".join(words[i : i + _RUN]) for i in range(max(1, len(words) - _RUN + 1))]
