"""Scoring `admul_paraphrase` on MUNCH."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from spacy_admul.corpora.published.munch import Target
from spacy_admul.paraphrase import masked_words
from spacy_admul.paraphrase.paraphraser import Paraphraser
from spacy_admul.pipeline.detector import make_nlp
from spacy_admul.pipeline.paraphrases import ParaphrasePipe


def measure_paraphrases(targets: Sequence[Target], data: Path) -> dict[str, float]:
    """Each target is marked, whatever the detector says of it, and no other word is."""
    nlp = make_nlp(threshold=0.0)
    pipe = cast(ParaphrasePipe, nlp.add_pipe("admul_paraphrase", config={"words": "content"}))
    pipe.paraphraser = Paraphraser(masked_words.load_encoder(), data)
    marked = [_marked(target, nlp) for target in targets]
    docs = pipe.pipe(doc for doc, _ in marked)
    offered = [doc[i]._.metaphor_paraphrases for doc, (_, i) in zip(docs, marked, strict=True)]
    return score_paraphrases(targets, offered)


def _marked(target: Target, nlp: Language) -> tuple[Doc, int]:
    doc, index = target.tokenized(nlp)
    for token in nlp.get_pipe("admul")(doc):
        token._.is_metaphor = token.i == index
    return doc, index


def score_paraphrases(targets: Sequence[Target], offered: Sequence[list[str]]) -> dict[str, float]:
    """A word is right if a person gave it, in that very form. Offering nothing is wrong."""
    ranks = np.array(
        [
            next((n for n, word in enumerate(words, 1) if word.lower() in target.answers), np.inf)
            for target, words in zip(targets, offered, strict=True)
        ]
    )
    scores = {
        "first_right": np.mean(ranks == 1),
        "any_right": np.mean(np.isfinite(ranks)),
        "mean_reciprocal_rank": np.mean(1 / ranks),
        "nothing_offered": np.mean([not words for words in offered]),
        "mean_offered": np.mean(list(map(len, offered))),
    }
    return {"n_targets": len(targets)} | {name: round(float(x), 4) for name, x in scores.items()}
