"""All that is measured on a finished model, on the test sets."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from spacy.language import Language

from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import Outcomes, collect_outcomes
from spacy_admul.evaluation.running import as_examples, tag
from spacy_admul.evaluation.scores import evaluate
from spacy_admul.evaluation.variants import TYPOGRAPHY, as_raw_paragraphs, retyped
from spacy_admul.model.heads import CLASS_COLUMNS, NOVELTY_COLUMN, WORD_CLASSES
from spacy_admul.word_classes import CONTENT_CLASSES

TEST_SETS = {
    "VUA All": "vua/all_published_test",
    "VUA Verb": "vua/verb_published_test",
    "Shared task AllPOS": "vua/shared_allpos_test",
    "Shared task Verbs": "vua/shared_verbs_test",
    "MOH-X": "mohx",
    "TroFi": "trofi",
}
_COMMONEST_ERRORS = 10


def run_suite(nlp: Language, corpus: Path) -> dict[str, Any]:
    sets = {name: read_docbin(corpus / f"{file}.spacy") for name, file in TEST_SETS.items()}
    # Every sentence of the test texts, with the punctuation that VUA All dropped.
    full = read_docbin(corpus / "vua" / "test_full.spacy")
    forms = {"as written": full} | {name: retyped(full, f) for name, f in TYPOGRAPHY.items()}
    examples = {name: as_examples(nlp, sentences) for name, sentences in (sets | forms).items()}
    examples["raw paragraphs"] = list(as_raw_paragraphs(nlp, full))
    # The full text goes first, so its logits lead the list.
    order = sorted(examples, key=lambda name: name != "as written")
    logits = tag(nlp, [example.predicted for name in order for example in examples[name]])
    outcomes = {name: collect_outcomes(group) for name, group in examples.items()}
    detector: Any = nlp.get_pipe("admul")
    return {
        "settings": {key: detector.describe()[key] for key in ("weights_hash", "precision")},
        "sets": {name: evaluate(outcomes[name], sentences) for name, sentences in sets.items()},
        "forms": {name: outcomes[name].metrics()["f1"] for name in order if name not in sets},
        "novelty": _novelty(full, logits, corpus),
        "word_classes": _word_classes(full, logits),
        "errors": _commonest_errors(outcomes["VUA All"]),
    }


def _novelty(sentences: Sequence[Sentence], logits: Sequence[np.ndarray], corpus: Path) -> dict:
    """Spearman correlations on the gold metaphors: the model's, and that of rarity alone."""
    training = read_docbin(corpus / "vua/train.spacy") + read_docbin(corpus / "semcor/senses.spacy")
    frequency = Counter(word.lower() for sentence in training for word in sentence.words)
    rows = [
        (value, outputs[i, NOVELTY_COLUMN], -frequency[sentence.words[i].lower()])
        for sentence, outputs in zip(sentences, logits, strict=False)
        for i, value in enumerate(sentence.novelty or ())
        if value is not None
    ]
    gold, model, rarity = np.array(rows).T
    return {
        "n_words": len(rows),
        "model": float(spearmanr(gold, model).statistic),
        "frequency": float(spearmanr(gold, rarity).statistic),
    }


def _word_classes(sentences: Sequence[Sentence], logits: Sequence[np.ndarray]) -> dict:
    """Agreement with the corpus's tags on its metaphors."""
    pairs = [
        (sentence.pos[i], WORD_CLASSES[outputs[i, CLASS_COLUMNS].argmax()])
        for sentence, outputs in zip(sentences, logits, strict=False)
        for i, label in enumerate(sentence.labels)
        if label and sentence.pos
    ]
    same_side = [(a in CONTENT_CLASSES) == (b in CONTENT_CLASSES) for a, b in pairs]
    return {
        "class": float(np.mean([a == b for a, b in pairs])),
        "content": float(np.mean(same_side)),
    }


def _commonest_errors(outcomes: Outcomes) -> dict[str, list[str]]:
    def commonest(rows: np.ndarray) -> list[str]:
        counts = Counter(word.lower() for word in outcomes.word[rows])
        return [word for word, _ in counts.most_common(_COMMONEST_ERRORS)]

    return {
        "missed": commonest(outcomes.gold > outcomes.marked),
        "over_marked": commonest(outcomes.gold < outcomes.marked),
    }
