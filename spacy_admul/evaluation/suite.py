"""All that is measured on a finished model, on the test sets."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import Outcomes, collect_outcomes
from spacy_admul.evaluation.answers import Answers, answers_on, score_outputs
from spacy_admul.evaluation.running import as_examples, outcomes_on, tag, values_on
from spacy_admul.evaluation.scores import evaluate, summarise
from spacy_admul.evaluation.variants import TYPOGRAPHY, as_raw_paragraphs, retyped
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.pipeline.detector import detector_of

TEST_SETS = {
    "VUA All": "vua/all_published_test",
    "VUA Verb": "vua/verb_published_test",
    "Shared task AllPOS": "vua/shared_allpos_test",
    "Shared task Verbs": "vua/shared_verbs_test",
    "MOH-X": "mohx",
    "TroFi": "trofi",
}
_COMMONEST_ERRORS = 10
# How often a word occurs in the training text.
_BANDS = {"0 to 2": (0, 3), "3 to 19": (3, 20), "20 to 99": (20, 100), "100 or more": (100, np.inf)}


def run_suite(nlp: Language, corpus: Path) -> dict[str, Any]:
    sets = {name: read_docbin(corpus / f"{file}.spacy") for name, file in TEST_SETS.items()}
    # Every sentence of the test texts, with the punctuation that VUA All dropped.
    full = read_docbin(corpus / "vua" / "test_full.spacy")
    forms = {"as written": full} | {name: retyped(full, f) for name, f in TYPOGRAPHY.items()}
    examples = {name: as_examples(nlp, sentences) for name, sentences in (sets | forms).items()}
    examples["raw paragraphs"] = list(as_raw_paragraphs(nlp, full))
    tag(nlp, [example.predicted for group in examples.values() for example in group])
    outcomes = {name: collect_outcomes(group) for name, group in examples.items()}
    detector, answers = detector_of(nlp), answers_on(nlp, _on_metaphors(full))
    training = read_docbin(corpus / "vua/train.spacy") + read_docbin(corpus / "semcor/senses.spacy")
    frequency = Counter(word.lower() for sentence in training for word in sentence.words)
    return {
        "settings": {key: detector.describe()[key] for key in ("weights_hash", "precision")},
        "sets": {name: evaluate(outcomes[name], sentences) for name, sentences in sets.items()},
        "forms": {name: outcomes[name].metrics()["f1"] for name in examples if name not in sets},
        "outputs": {name: found.summary() for name, found in answers.items()},
        "novelty_by_rarity": _by_rarity(answers["novelty"], frequency)
        if "novelty" in answers
        else None,
        "vivid": _vivid_sets(nlp, corpus / "vivid", frequency),
        "languages": _other_languages(nlp, corpus / "languages"),
        "errors": _commonest_errors(outcomes["VUA All"]),
    }


def _on_metaphors(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Users see the word class of marked words only."""
    return [
        replace(s, pos=s.pos and [tag if y else "" for tag, y in zip(s.pos, s.labels, strict=True)])
        for s in sentences
    ]


def _by_rarity(answers: Answers, frequency: Counter[str]) -> dict[str, Any]:
    """The scores of a model that knew nothing but how rare each word is."""
    rarity = np.array([1 / (2 + frequency[word.lower()]) for word in answers.word])
    return replace(answers, said=rarity).summary()


def _vivid_sets(nlp: Language, folder: Path, frequency: Counter[str]) -> dict[str, Any] | None:
    learned = detector_of(nlp).description.learned
    if not (folder.is_dir() and "vividness" in learned and "domain" in learned):
        return None
    vividness = answers_on(nlp, read_docbin(folder / "meta4xnli_test.spacy"))["vividness"]
    counts = np.array([frequency[word.lower()] for word in vividness.word])
    bands = {name: (low <= counts) & (counts < high) for name, (low, high) in _BANDS.items()}
    return {
        "meta4xnli": vividness.summary(),
        "by_rarity": _by_rarity(vividness, frequency),
        "by_frequency": {
            name: vividness[rows].summary() for name, rows in bands.items() if rows.any()
        },
        "nominal": nominal_shares(nlp, read_docbin(folder / "nominal.spacy")),
        "domain": answers_on(nlp, read_docbin(folder / "lcc_domains.spacy"))["domain"].summary(),
    }


def _other_languages(nlp: Language, folder: Path) -> dict[str, Any] | None:
    if detector_of(nlp).description.lang != ANY_LANGUAGE or not folder.is_dir():
        return None
    komet, spanish = (read_docbin(folder / f"{name}_test.spacy") for name in ("komet", "meta4xnli"))
    taught = {sentence.meta["lang"] for sentence in read_docbin(folder / "written.spacy")}
    checked = defaultdict(list)
    for sentence in read_docbin(folder / "check.spacy"):
        checked[sentence.meta["lang"]].append(sentence)
    return {
        "komet": summarise(outcomes_on(nlp, komet)),
        "meta4xnli": score_outputs(nlp, spanish)["vividness"],
        "model_labelled": {
            lang: summarise(outcomes_on(nlp, sentences))
            | score_outputs(nlp, sentences)
            | {"in_training": lang in taught}
            for lang, sentences in checked.items()
        },
    }


def nominal_shares(nlp: Language, sentences: Sequence[Sentence]) -> dict[str, float]:
    """The shares of metaphorical and of literal sentences that have a vivid mark."""
    values = values_on(nlp, sentences)
    marked = values.is_word & (values.scores >= detector_of(nlp).resolved_threshold)
    starts = np.cumsum([0, *(len(sentence.words) for sentence in sentences[:-1])])
    found = np.logical_or.reduceat(values.selected("vivid", marked), starts)
    gold = np.array([sentence.meta["metaphorical"] for sentence in sentences], bool)
    return {"metaphorical": float(found[gold].mean()), "literal": float(found[~gold].mean())}


def _commonest_errors(outcomes: Outcomes) -> dict[str, list[str]]:
    def commonest(rows: np.ndarray) -> list[str]:
        counts = Counter(word.lower() for word in outcomes.word[rows])
        return [word for word, _ in counts.most_common(_COMMONEST_ERRORS)]

    return {
        "missed": commonest(outcomes.gold > outcomes.marked),
        "over_marked": commonest(outcomes.gold < outcomes.marked),
    }
