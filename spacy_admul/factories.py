"""Every spaCy pipeline imports this entry point, so the components are imported on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

# Importing it registers the fields, so that any pipeline can read them on a stored Doc.
from spacy_admul.doc import fields  # noqa: F401
from spacy_admul.errors import AdmulError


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


@Language.factory(
    "admul_idioms", assigns=["doc.spans"], default_config={"lexicon": None, "spans_key": "idioms"}
)
def make_idiom_finder(nlp: Language, name: str, lexicon: str | None, spans_key: str) -> Any:
    from spacy_admul.pipeline.idioms import IdiomFinder

    return IdiomFinder(lexicon, spans_key)


@Language.factory("admul_spelling", assigns=["token._.corrected"])
def make_speller(nlp: Language, name: str) -> Any:
    if nlp.lang != "en":
        raise AdmulError(f"admul_spelling knows only English, but the pipeline is '{nlp.lang}'.")
    from spacy_admul.pipeline.spelling import correct_spelling

    return correct_spelling
