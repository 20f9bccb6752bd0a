"""From a training checkpoint to weights for use: compact, calibrated, with a threshold from dev."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.util import load_config

from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import best_threshold
from spacy_admul.evaluation.running import logits_on
from spacy_admul.model.heads import METAPHOR_COLUMN
from spacy_admul.pipeline.detector import make_nlp
from spacy_admul.runtime import modules
from spacy_admul.runtime.quantise import measure_spreads, quantise
from spacy_admul.runtime.weights import Weights

_SPREAD_SENTENCES = 40


def finish(checkpoint: Path, dev: Sequence[Sentence], *, int8: bool, device: str) -> Language:
    """A pipeline for the detector in `checkpoint`, a folder that `spacy train` wrote."""
    weights = _compact(Weights.load(checkpoint / "admul"), dev, int8=int8)
    description = weights.description
    description.slope, description.intercept = 1.0, 0.0
    # Calibrated as it will run: after rounding, on the default engine.
    nlp = make_nlp(weights=checkpoint / "admul", device=device)
    detector: Any = nlp.get_pipe("admul")
    detector.shim.set_weights(weights)
    logits = np.concatenate(logits_on(nlp, dev))[:, METAPHOR_COLUMN]
    labels = np.array([label for sentence in dev for label in sentence.labels], float)
    # Tokens that the encoder never reads have a fixed, extreme logit.
    known = ~np.isnan(labels) & (np.abs(logits) < 100)
    logits, gold = logits[known], labels[known].astype(int)
    # The default penalty keeps the slope finite on a small dev set, and fades on a large one.
    platt = LogisticRegression().fit(logits[:, None], gold)
    if platt.coef_.item() > 0:
        description.slope, description.intercept = platt.coef_.item(), platt.intercept_.item()
    scores = expit(description.slope * logits + description.intercept)
    description.threshold, f1 = best_threshold(gold, scores)
    description.records = {
        "recipe": _recipe(checkpoint),
        "dev": {"f1": f1, "labelled": len(gold), "positive": int(gold.sum())},
    }
    # The saved pipeline shouldn't remember where it was made.
    finished = spacy.blank(description.lang)
    detector = finished.add_pipe("admul")
    detector.shim.set_weights(weights)
    return finished


def _compact(weights: Weights, dev: Sequence[Sentence], *, int8: bool) -> Weights:
    description = replace(weights.description, has_spreads=True)
    sample = [sentence.words for sentence in dev[:: len(dev) // _SPREAD_SENTENCES + 1]]
    windows = modules.make_splitter(weights)(sample).windows
    spreads = measure_spreads(modules.from_weights(weights, trainable=False), windows)
    tensors = {n: t.half() if ".lora_" in n else t for n, t in weights.tensors.items()} | spreads
    if int8 and not description.lora:
        tensors = quantise(tensors)
    return replace(weights, description=description, tensors=tensors)


def _recipe(checkpoint: Path) -> dict[str, Any]:
    config = load_config(checkpoint / "config.cfg", interpolate=True)
    training, corpus = config["training"], config["corpora"]["train"]
    loss = dict(config["components"]["admul"]["model"].get("loss") or {})
    tasks = loss.pop("tasks", {})
    return {
        "steps": training["max_steps"],
        "batch_sentences": training["batcher"]["size"],
        "learn_rate": training["optimizer"]["learn_rate"]["initial_rate"],
        "seed": training["seed"],
        "lowercase": corpus["lowercase"],
        "shares": {name: source["share"] for name, source in corpus["sources"].items()},
        "loss": loss | tasks,
        "freeze_embeddings": config["components"]["admul"]["model"]["freeze_embeddings"],
    }
