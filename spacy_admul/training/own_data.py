"""Training on a user's labelled sentences: a config for `spacy train`, and a held-out score."""

import math
import random
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training
from spacy.util import load_config
from thinc.api import Config

from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.answers import gold_column, score_outputs
from spacy_admul.evaluation.running import outcomes_on, values_on
from spacy_admul.evaluation.scores import summarise
from spacy_admul.lexical.language import ANY_LANGUAGE, name_language
from spacy_admul.lexical.lemmas import lemmatize
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.outputs import DOMAIN, STANDARD
from spacy_admul.pipeline.detector import detector_of, make_nlp
from spacy_admul.places import DEFAULT_WEIGHTS
from spacy_admul.runtime.weights import BASE_FILE, DESCRIPTION_FILE, Weights, name_for
from spacy_admul.training.finish import finish
from spacy_admul.training.project import project_folder

_BATCH_SENTENCES = 16
# In the loss, for any other output that the user has labelled.
_OUTPUT_WEIGHT = 1.0


@dataclass
class Recipe:
    start: str | None
    encoder: str | None
    lang: str | None
    epochs: int
    learn_rate: float | None
    dev_share: float
    device: str
    seed: int


def split_by_document(
    sentences: Sequence[Sentence], dev_share: float, seed: int
) -> tuple[list[Sentence], list[Sentence]]:
    """Train and dev, both with metaphors. Without document ids, each distinct sentence is one."""
    documents = defaultdict(list)
    for sentence in sentences:
        documents[sentence.meta.get("doc") or " ".join(sentence.words)].append(sentence)
    groups = random.Random(seed).sample(list(documents.values()), len(documents))
    with_metaphors = [group for group in groups if any(1 in s.labels for s in group)]
    if len(with_metaphors) < 2:
        raise AdmulError(
            "Training holds out whole documents to set the threshold, so it needs metaphors in at "
            f"least two documents. This data has them in {len(with_metaphors)}."
        )
    train, dev = list(with_metaphors[0]), list(with_metaphors[1])
    for group in groups:
        if group is not with_metaphors[0] and group is not with_metaphors[1]:
            wanted = len(dev) + len(group) / 2 <= dev_share * len(sentences)
            (dev if wanted else train).extend(group)
    if not all(any(0 in s.labels for s in part) for part in (train, dev)):
        raise AdmulError(
            "Training needs words labelled literal (0) too, in at least two documents. "
            "A blank label means unlabelled."
        )
    return train, dev


def train_weights(sentences: Sequence[Sentence], recipe: Recipe, output: Path) -> dict[str, Any]:
    """Write a weights folder, and return the scores on dev before and after."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        what = "weights" if (output / DESCRIPTION_FILE).exists() else "something"
        raise AdmulError(f"{output} already holds {what}. Choose a new folder.")
    train, dev = split_by_document(sentences, recipe.dev_share, recipe.seed)
    # Kept if the run is interrupted, so that the same command resumes it.
    work = output.absolute().with_name(f".{output.absolute().name}.training")
    config = _config(recipe, work, train)
    lang = _language(config["nlp"]["lang"], recipe.lang, dev)
    scores = {}
    if recipe.start:
        before = make_nlp(weights=recipe.start, lang=lang, device=recipe.device)
        scores["before"] = _scores(before, dev)
        del before
    write_docbin(train, work / "train.spacy")
    write_docbin(dev, work / "dev.spacy")
    with redirect_stdout(sys.stderr):
        run_training(init_nlp(config), work, stdout=sys.stderr)
    # Weights that were made for use offline lead to others of that kind.
    base = recipe.start and Weights.load(recipe.start).own_base_file
    if base:
        shutil.copyfile(base, work / "model-best" / "admul" / BASE_FILE)
    weights = _with_own_words(
        finish(work / "model-best", dev, int8=False, device=recipe.device), train, recipe.lang
    )
    nlp = make_nlp(weights, lang=lang, device=recipe.device)
    scores["after"] = _scores(nlp, dev)
    weights.save(work / "weights", with_base=bool(base))
    if output.exists():
        output.rmdir()
    (work / "weights").rename(output)
    shutil.rmtree(work)
    settings = detector_of(nlp).describe() | {"weights": name_for(output)}
    return scores | {"n_train": len(train), "n_dev": len(dev), **settings}


def _scores(nlp: Language, dev: Sequence[Sentence]) -> dict[str, Any]:
    return summarise(outcomes_on(nlp, dev)) | {"outputs": score_outputs(nlp, dev)}


def _with_own_words(weights: Weights, train: Sequence[Sentence], named: str | None) -> Weights:
    """A lexicon wins over its head, so the user's domains go into it, the commonest first."""
    labelled = [sentence for sentence in train if any(sentence.outputs.get(DOMAIN.name, ()))]
    if not labelled:
        return weights
    langs = [_language(weights.description.lang, named, [sentence]) for sentence in labelled]
    words = ((word, lang) for s, lang in zip(labelled, langs, strict=True) for word in s.words)
    classes = values_on(make_nlp(weights), labelled).word_classes
    labels = gold_column(labelled, DOMAIN.name)
    votes: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for (word, lang), pos, label in zip(words, classes, labels, strict=True):
        if label:
            votes[lang, lemmatize(word, pos, lang).lower(), pos][label] += 1
    entries: defaultdict[str, dict[str, dict[str, list[str]]]] = defaultdict(dict)
    for (lang, lemma, pos), counts in votes.items():
        by_class = entries[weights.lexicon_name(DOMAIN.name, lang)].setdefault(lemma, {})
        by_class[pos] = [label for label, _ in counts.most_common()]
    own = {n: weights.lexicons.get(n, WordLabels()) | WordLabels(e) for n, e in entries.items()}
    return replace(weights, lexicons=weights.lexicons | own)


def _language(own: str, named: str | None, sentences: Sequence[Sentence]) -> str:
    """That of the sentences, for weights whose language is `own`."""
    if own != ANY_LANGUAGE:
        return own
    return named or name_language(" ".join(word for s in sentences for word in s.words))


def _in_config(path: Path) -> str:
    return path.as_posix().replace("$", "$$")


def _config(recipe: Recipe, work: Path, train: Sequence[Sentence]) -> Config:
    start = Weights.load(recipe.start).description if recipe.start else None
    lang = start.lang if start else recipe.lang or "en"
    if recipe.lang and lang not in (recipe.lang, ANY_LANGUAGE):
        raise AdmulError(
            f"The weights '{recipe.start}' are for the language '{lang}'. For '{recipe.lang}', "
            "use --start multilingual."
        )
    try:
        spacy.blank(lang)
    except ImportError as error:
        raise AdmulError(
            f"spaCy can't make a pipeline for '{lang}' here, so use --lang xx. {error}"
        ) from None
    steps_per_epoch = math.ceil(len(train) / _BATCH_SENTENCES)
    steps = recipe.epochs * steps_per_epoch
    # An adapter needs larger steps than a whole encoder.
    default_rate = 2e-4 if start and start.lora else 5e-5
    overrides = {
        "paths.train": _in_config(work / "train.spacy"),
        "paths.dev": _in_config(work / "dev.spacy"),
        "paths.checkpoints": _in_config(work / "checkpoints"),
        "paths.senses": None,
        "corpora.train.sources.senses.share": 0,
        "system.seed": recipe.seed,
        "nlp.lang": lang,
        "components.admul.device": recipe.device,
        "components.admul.weights": recipe.start or DEFAULT_WEIGHTS,
        "initialize.components.admul.encoder": recipe.encoder,
        "training.max_steps": steps,
        "training.eval_frequency": steps_per_epoch,
        "training.batcher.size": _BATCH_SENTENCES,
        "training.optimizer.learn_rate.initial_rate": recipe.learn_rate or default_rate,
        "training.optimizer.learn_rate.warmup_steps": max(1, steps // 10),
    }
    config = load_config(project_folder() / "configs" / "admul.cfg", overrides)
    loss = config["components"]["admul"]["model"]["loss"]
    for name in {name for sentence in train for name in sentence.outputs} & STANDARD.keys():
        loss.setdefault(name, _OUTPUT_WEIGHT)
    return config
