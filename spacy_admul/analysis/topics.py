"""What `--about` means: the sentences that have one of a topic's terms."""

import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus
from spacy_admul.lexical.scripts import LINK, UNSPACED_LETTERS, has_unspaced_script

# Addresses and HTML tags hold no words. Python and Polars read these two patterns alike.
NOT_PROSE = rf"{LINK}|</?[a-zA-Z][^<>]*>"
UNSPACED_SCRIPT = f"[{UNSPACED_LETTERS}]"
_IN_WORD = r"\p{L}\p{N}\p{M}"
# "GDP" is a whole word in "GDP增长".
_EDGE = f"[[^{_IN_WORD}]{UNSPACED_LETTERS}]"


def find_topics(corpus: Corpus, topics: Mapping[str, Sequence[str]]) -> dict[str, np.ndarray]:
    """For each topic, whether each of the corpus's sentences is about it."""
    if not topics:
        return {}
    patterns = {name: "(?i)" + "|".join(map(_pattern, terms)) for name, terms in topics.items()}
    found: dict[str, list[np.ndarray]] = {name: [np.zeros(0, bool)] for name in topics}
    for part, texts in corpus.with_texts(corpus.require_sentences("--about")):
        cuts = zip(texts, part["start"].to_list(), part["end"].to_list(), strict=True)
        sentences = pl.Series([_plain(text[start:end]) for text, start, end in cuts])
        sentences = sentences.str.replace_all(NOT_PROSE, " ")
        for name, pattern in patterns.items():
            found[name].append(sentences.str.contains(pattern).to_numpy())
    return {name: np.concatenate(parts) for name, parts in found.items()}


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text).replace("’", "'").replace("\xad", "")
    # No pattern takes the Turkish "İ" for a capital "i". Persian is typed with and without joiners.
    return text.replace("İ", "i").replace("\u200c", "")


def _pattern(term: str) -> str:
    term = _plain(term)
    words = [
        pl.escape_regex(word.removesuffix("*")) + f"[{_IN_WORD}]*" * word.endswith("*")
        for word in term.split()
    ]
    before = "" if has_unspaced_script(term[0]) else f"(?:^|{_EDGE})"
    after = "" if has_unspaced_script(term[-1]) else f"(?:$|{_EDGE})"
    between = r"[\s\-]*" if has_unspaced_script(term) else r"[\s\-]+"
    return before + between.join(words) + after
