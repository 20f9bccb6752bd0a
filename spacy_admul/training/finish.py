"""From a training checkpoint to weights for use: compact, calibrated, with thresholds from dev."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.util import load_config

from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import best_threshold, f1_at
from spacy_admul.evaluation.answers import gold_column
from spacy_admul.evaluation.running import values_on
from spacy_admul.outputs import METAPHOR
from spacy_admul.pipeline.detector import make_nlp
from spacy_admul.pipeline.values import Values
from spacy_admul.runtime import modules
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.quantise import measure_spreads, quantise
from spacy_admul.runtime.weights import DESCRIPTION_FILE, Weights

_SPREAD_SENTENCES = 40
# With fewer, an output that was calibrated before is better left as it is.
_FEWEST_POSITIVES = 20


def finish(checkpoint: Path, dev: Sequence[Sentence], *, int8: bool, device: str) -> Weights:
    """The detector's weights in `checkpoint`, a folder that `spacy train` wrote."""
    weights = _compact(Weights.load(checkpoint / "admul"), dev, int8=int8)
    description = weights.description
    description.records = {"recipe": _recipe(checkpoint), "dev": {}}
    # Calibrated as it will run: after rounding, on the default engine.
    values = values_on(make_nlp(weights, device=device), dev)
    for name, output in description.learned.items():
        if output.kind == "probability":
            gold = np.array(gold_column(dev, name), float)
            is_fresh = name == METAPHOR.name or output.slope == 1
            if np.nansum(gold) >= (1 if is_fresh else _FEWEST_POSITIVES) and (gold == 0).any():
                _calibrate(description, name, values.under(description), gold)
    return weights


def _calibrate(description: Description, name: str, values: Values, gold: np.ndarray) -> None:
    known, output = ~np.isnan(gold), description.learned[name]
    logits = values.logits(output)[:, 0]
    # Tokens that the encoder never reads have a fixed, extreme logit.
    fitted = known & values.teachable(output) & (np.abs(logits) < 100)
    is_calibrated = False
    if len(set(gold[fitted])) == 2:
        # The default penalty keeps the slope finite on a small dev set, and fades on a large one.
        platt = LogisticRegression().fit(logits[fitted, None], gold[fitted])
        if is_calibrated := platt.coef_.item() > 0:
            description.change_output(
                name, slope=platt.coef_.item(), intercept=platt.intercept_.item()
            )
    values, output = values.under(description), description.learned[name]
    scores = values.shown(output, known)
    if name != METAPHOR.name:
        # Only a marked word is flagged.
        scores *= values.scores >= description.learned[METAPHOR.name].threshold
    labels = gold[known].astype(int)
    threshold, best_f1 = best_threshold(labels, scores[known])
    if is_calibrated:
        # For true probabilities F1 peaks at half its own height, which a small dev set measures
        # far better than it does the peak's place.
        threshold = round(best_f1 / 2, 2)
    description.change_output(name, threshold=threshold)
    f1 = f1_at(threshold, labels, scores[known])
    record = {"f1": f1, "labelled": len(labels), "positive": int(labels.sum())}
    description.records["dev"][name] = record


def _compact(weights: Weights, dev: Sequence[Sentence], *, int8: bool) -> Weights:
    description = replace(weights.description, has_spreads=True)
    sample = [sentence.words for sentence in dev[:: len(dev) // _SPREAD_SENTENCES + 1]]
    windows = modules.make_splitter(weights)(sample).windows
    spreads = measure_spreads(modules.from_weights(weights, trainable=False), windows)
    tensors = {n: t.half() if ".lora_" in n else t for n, t in weights.tensors.items()} | spreads
    return replace(weights, description=description, tensors=quantise(tensors) if int8 else tensors)


def _recipe(checkpoint: Path) -> dict[str, Any]:
    """What the config says. Any reader, batcher and schedule may have been used."""
    config = load_config(checkpoint / "config.cfg", interpolate=True)
    training, corpus = config["training"], config["corpora"]["train"]
    loss = dict(config["components"]["admul"]["model"].get("loss") or {})
    tasks = loss.pop("tasks", {})
    rate = training["optimizer"].get("learn_rate")
    if isinstance(rate, dict):
        rate = next(
            (rate[key] for key in ("initial_rate", "max_rate", "rate") if key in rate), None
        )
    start = Path(config["components"]["admul"].get("weights", ""), DESCRIPTION_FILE)
    return {
        "after": json.loads(start.read_bytes())["records"].get("recipe")
        if start.is_file()
        else None,
        "steps": training["max_steps"],
        "batch_sentences": training["batcher"].get("size"),
        "learn_rate": rate,
        "seed": training["seed"],
        "lowercase": corpus.get("lowercase", 0.0),
        "shares": {name: s.get("share", 1) for name, s in corpus.get("sources", {}).items()},
        "loss": loss | tasks,
    }
