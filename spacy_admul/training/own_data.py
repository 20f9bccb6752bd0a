"""Training on a user's labelled sentences: a config for `spacy train`, and a held-out score."""

import math
import random
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training
from spacy.util import load_config
from thinc.api import Config

from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.running import outcomes_on
from spacy_admul.evaluation.scores import summarise
from spacy_admul.pipeline.detector import make_nlp
from spacy_admul.runtime.weights import DESCRIPTION_FILE, Weights
from spacy_admul.training.finish import finish
from spacy_admul.training.project import project_folder

_BATCH_SENTENCES = 16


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
    config = _config(recipe, work, len(train))
    scores = {}
    if recipe.start:
        before = make_nlp(weights=recipe.start, device=recipe.device)
        scores["before"] = summarise(outcomes_on(before, dev))
        del before
    write_docbin(train, work / "train.spacy")
    write_docbin(dev, work / "dev.spacy")
    with redirect_stdout(sys.stderr):
        run_training(init_nlp(config), work, stdout=sys.stderr)
    nlp = finish(work / "model-best", dev, int8=False, device=recipe.device)
    detector: Any = nlp.get_pipe("admul")
    detector.shim.device_name = recipe.device
    scores["after"] = summarise(outcomes_on(nlp, dev))
    detector.shim.weights.save(work / "weights")
    if output.exists():
        output.rmdir()
    (work / "weights").rename(output)
    shutil.rmtree(work)
    return scores | {"n_train": len(train), "n_dev": len(dev), **detector.describe()}


def _config(recipe: Recipe, work: Path, n_sentences: int) -> Config:
    start = Weights.load(recipe.start).description if recipe.start else None
    lang = recipe.lang or (start.lang if start else "en")
    if start and lang != start.lang:
        raise AdmulError(
            f"The weights '{recipe.start}' are for the language '{start.lang}'. For '{lang}', "
            "start from a multilingual encoder: --encoder FacebookAI/xlm-roberta-base."
        )
    try:
        spacy.util.get_lang_class(lang)
    except ImportError:
        raise AdmulError(f"spaCy has no language '{lang}'. Use a code such as es or de.") from None
    steps_per_epoch = math.ceil(n_sentences / _BATCH_SENTENCES)
    steps = recipe.epochs * steps_per_epoch
    # An adapter needs larger steps than a whole encoder.
    default_rate = 2e-4 if start and start.lora else 5e-5
    overrides = {
        "paths.train": str(work / "train.spacy").replace("$", "$$"),
        "paths.dev": str(work / "dev.spacy").replace("$", "$$"),
        "paths.checkpoints": str(work / "checkpoints").replace("$", "$$"),
        "paths.senses": None,
        "corpora.train.sources.senses.share": 0,
        "system.seed": recipe.seed,
        "nlp.lang": lang,
        "components.admul.device": recipe.device,
        "components.admul.weights": recipe.start or "fast",
        "initialize.components.admul.encoder": recipe.encoder,
        "training.max_steps": steps,
        "training.eval_frequency": steps_per_epoch,
        "training.batcher.size": _BATCH_SENTENCES,
        "training.optimizer.learn_rate.initial_rate": recipe.learn_rate or default_rate,
        "training.optimizer.learn_rate.warmup_steps": max(1, steps // 10),
    }
    return load_config(project_folder() / "configs" / "admul.cfg", overrides)
