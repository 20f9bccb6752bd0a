"""Every spaCy pipeline imports this entry point, so the component is imported on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from spacy_admul import annotations  # noqa: F401  (registers the extensions)


def make_detector(
    nlp: Language,
    name: str,
    model: Model,
    weights: str,
    threshold: float | None,
    words: str,
    device: str,
    precision: str,
    spans_key: str,
    extension_prefix: str,
    scorer: Callable | None,
) -> Any:
    from spacy_admul.pipeline.detector import MetaphorDetector

    return MetaphorDetector(
        nlp.vocab,
        model,
        name,
        weights=weights,
        threshold=threshold,
        words=words,
        device=device,
        precision=precision,
        spans_key=spans_key,
        extension_prefix=extension_prefix,
        scorer=scorer,
    )


for _name in ("admul", "metaphor_detector"):
    Language.factory(
        _name,
        func=make_detector,
        assigns=["token._.is_metaphor", "token._.metaphor_score", "doc.spans"],
        default_config={
            "model": {"@architectures": "admul.AdMul.v1"},
            "weights": "fast",
            "threshold": None,
            "words": "all",
            "device": "auto",
            "precision": "auto",
            "spans_key": "metaphors",
            "extension_prefix": "",
            "scorer": {"@scorers": "admul.scorer.v1"},
        },
        default_score_weights={"metaphor_f": 1.0, "metaphor_p": 0.0, "metaphor_r": 0.0},
    )
