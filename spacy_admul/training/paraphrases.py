"""Fitting the ranker of `admul_paraphrase` to MUNCH."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import spacy
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from spacy.util import minibatch

from spacy_admul.corpora.published.munch import Target, read_munch
from spacy_admul.corpora.published.wordnet_table import write_wordnet_table
from spacy_admul.paraphrase import forms, masked_words
from spacy_admul.paraphrase.candidates import (
    ENCODER_FEATURES,
    WORDNET_FILE,
    CandidateFinder,
    Candidates,
)
from spacy_admul.paraphrase.memory import Memory
from spacy_admul.paraphrase.paraphraser import PLACES_AT_ONCE
from spacy_admul.paraphrase.ranker import INPUTS, RANKER_FILE, Logistic, Ranker, inputs
from spacy_admul.pipeline.paraphrases import places_at

# The encoder reads this many targets, which is plenty for so few weights. The memory has them all.
_N_READ = 700
_PENALTY = 20


def write_paraphrase_data(assets: Path, folder: Path) -> None:
    """Write the WordNet table, and then the ranker, which reads it."""
    write_wordnet_table(assets / "nltk_data", folder / WORDNET_FILE)
    targets, _ = read_munch(assets)
    read = list(targets)
    random.Random(0).shuffle(read)
    nlp, find = spacy.blank("en"), CandidateFinder(masked_words.load_encoder(), folder)
    examples: list[tuple[Target, Candidates]] = []
    for some in minibatch(read[:_N_READ], PLACES_AT_ONCE):
        docs = (target.tokenized(nlp) for target in some)
        examples += zip(some, find([places_at(doc, [i])[i] for doc, i in docs]), strict=True)
    fit_ranker(examples, targets).save(folder / RANKER_FILE)


def fit_ranker(examples: Sequence[tuple[Target, Candidates]], known: Sequence[Target]) -> Ranker:
    """`known` are the targets whose answers are remembered."""
    examples = [(target, found) for target, found in examples if found.words]
    # A text's own answers are held out, or the memory would seem to know everything.
    lemmas = [(target.text_id, _as_lemmas(target)) for target in known]
    others = {
        text_id: Memory.of(example for own_id, example in lemmas if own_id != text_id)
        for text_id in {target.text_id for target, _ in examples}
    }
    rows = np.vstack([inputs(found, others[target.text_id]) for target, found in examples])
    apt = np.array([word in target.answers for target, found in examples for word in found.words])
    opposed = np.concatenate([found.opposed[0, 1:] for _, found in examples]) & ~apt
    from_encoder = [name for name in INPUTS if name.removeprefix("mean_") in ENCODER_FEATURES]
    return Ranker(
        apt=_fit(rows, apt, INPUTS),
        contrary=_fit(rows[apt | opposed], opposed[apt | opposed], from_encoder),
        people=Memory.of(example for _, example in lemmas),
    )


def _as_lemmas(target: Target) -> tuple[str, set[str]]:
    """The target and its answers, in the word class that most of them can have."""
    word = target.sentence[target.start : target.end].lower()
    words = [word, *target.answers]
    pos = max(forms.OPEN_CLASSES, key=lambda pos: sum(pos in forms.readings(w) for w in words))
    return forms.lemma_of(word, pos), {forms.lemma_of(answer, pos) for answer in target.answers}


def _fit(rows: np.ndarray, labels: np.ndarray, names: Iterable[str]) -> Logistic:
    names = list(names)
    rows = rows[:, [INPUTS.index(name) for name in names]]
    scaler = StandardScaler().fit(rows)
    model = LogisticRegression(alpha=_PENALTY, max_iter=1000)
    weights = model.fit(scaler.transform(rows), labels).coef_[0] / scaler.scale_
    return Logistic(
        dict(zip(names, weights.round(5).tolist(), strict=True)),
        round(float(model.intercept_[0] - weights @ scaler.mean_), 5),
    )
