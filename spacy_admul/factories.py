"""Every spaCy pipeline imports this entry point, so the components are imported on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import Model

# Importing it registers the fields, so that any pipeline can read them on a stored Doc.
from spacy_admul.doc.fields import MARK, RATE, token_defaults
from spacy_admul.doc.paraphrases import PARAPHRASES
from spacy_admul.errors import AdmulError
from spacy_admul.outputs import STANDARD
from spacy_admul.places import DEFAULT_WEIGHTS


def make_detector(
    nlp: Language,
    name: str,
    model: Model,
    weights: str,
    threshold: float | None,
    words: str,
    domains: str | None,
    device: str,
    precision: str,
    spans_key: str,
    extension_prefix: str,
    scorer: Callable | None,
) -> TrainablePipe:
    from spacy_admul.pipeline.detector import MetaphorDetector

    return MetaphorDetector(
        nlp.vocab,
        model,
        name,
        weights=weights,
        threshold=threshold,
        words=words,
        domains=domains,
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
        assigns=[
            *(f"token._.{name}" for name in token_defaults(STANDARD.values())),
            f"doc._.{RATE}",
            "doc.spans",
        ],
        default_config={
            "model": {"@architectures": "admul.AdMul.v1"},
            "weights": DEFAULT_WEIGHTS,
            "threshold": None,
            "words": "all",
            "domains": None,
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


@Language.factory(
    "admul_paraphrase",
    requires=[f"token._.{MARK}"],
    assigns=[f"token._.{PARAPHRASES}"],
    default_config={"words": "vivid"},
)
def make_paraphraser(nlp: Language, name: str, words: str) -> Callable[[Doc], Doc]:
    if nlp.lang != "en":
        raise AdmulError(f"admul_paraphrase knows only English, but the pipeline is '{nlp.lang}'.")
    from spacy_admul.pipeline.paraphrases import ParaphrasePipe

    return ParaphrasePipe(nlp, name, words)
