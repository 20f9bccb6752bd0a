"""The `admul` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from spacy_admul.doc.fields import register_extensions, token_defaults, write_predictions
from spacy_admul.doc.tokenizer import make_vocab
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.outputs import DOMAIN, METAPHOR, STANDARD, Output, with_standard
from spacy_admul.pipeline.learning import LearningPipe
from spacy_admul.pipeline.streaming import tag_overlapped
from spacy_admul.pipeline.user_domains import DOMAINS_FILE, UserDomains
from spacy_admul.pipeline.values import Values, check_selection
from spacy_admul.places import DEFAULT_WEIGHTS, SHIPPED_PREFIX
from spacy_admul.runtime.description import Description
from spacy_admul.runtime.hardware import PRECISIONS
from spacy_admul.runtime.predictor import resolve_precision
from spacy_admul.runtime.weights import Weights, name_for


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise AdmulError(f"threshold is a probability from 0 to 1, not {threshold}.")


class MetaphorDetector(LearningPipe):
    """Scores every token and marks the metaphorical words."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weights: str,
        threshold: float | None,
        words: str,
        domains: str | None,
        device: str,
        precision: str,
        spans_key: str,
        extension_prefix: str,
        scorer: Callable | None,
    ) -> None:
        _check_threshold(threshold)
        if precision not in PRECISIONS:
            raise AdmulError(f"precision is one of {', '.join(PRECISIONS)}, not '{precision}'.")
        # Settings stay out of `cfg`, whose saved copy would override spacy.load(config=...).
        super().__init__(vocab, model, name)
        self.threshold = threshold
        self.words = words
        self.spans_key = spans_key
        self.extension_prefix = extension_prefix
        self.scorer = scorer
        self._domains = UserDomains(domains) if domains else None
        self._shim.source, self._shim.device_name, self._shim.precision = weights, device, precision
        register_extensions(STANDARD.values(), extension_prefix)

    @property
    def description(self) -> Description:
        description = self._shim.weights.description
        if self.vocab.lang != description.lang and ANY_LANGUAGE not in (
            self.vocab.lang,
            description.lang,
        ):
            raise AdmulError(
                f"These metaphor weights are for the language '{description.lang}', but the "
                f"pipeline is '{self.vocab.lang}'. Use weights='multilingual', or train with "
                f"`spacy-admul train DATA --start multilingual --lang {self.vocab.lang}`."
            )
        check_selection(self.words, description.outputs)
        return description

    @property
    def outputs(self) -> list[Output]:
        """Those that it writes. A user's table gives domains even if the weights have none."""
        learned = self.description.learned
        return list((({DOMAIN.name: DOMAIN} if self._domains else {}) | learned).values())

    @property
    def resolved_threshold(self) -> float:
        own = self.description.learned[METAPHOR.name].threshold
        return own if self.threshold is None else self.threshold

    def describe(self) -> dict[str, Any]:
        """The settings as resolved."""
        shim, description = self._shim, self.description
        return {
            "weights": shim.source.removeprefix(SHIPPED_PREFIX),
            "weights_hash": shim.weights.digest,
            "threshold": self.resolved_threshold,
            "words": self.words,
            "device": str(shim.device),
            "precision": resolve_precision(shim.precision, shim.device, description),
            "has_novelty": "novelty" in description.learned,
            "outputs": [output.key for output in self.outputs],
            "lang": description.lang,
        }

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        if self.paused:
            return iter(stream)
        if self.model.layers:
            # A listener has no encoder to wait for.
            return super().pipe(stream, batch_size=batch_size)
        return tag_overlapped(self, self._shim, stream, batch_size)

    def predict(self, docs: Iterable[Doc]) -> Values:
        """What the model says of each token of each Doc, end to end."""
        docs = list(docs)
        return Values(self.description, self.model.predict(docs), docs)

    def set_annotations(self, docs: Iterable[Doc], values: Values) -> None:
        outputs = self.outputs
        fields = with_standard(outputs)
        register_extensions(fields, self.extension_prefix)
        passes = values.is_word & (values.scores >= self.resolved_threshold)
        marked = values.selected(self.words, passes)
        columns = {output.field: self.column(output, values, marked) for output in outputs}
        flags, words, defaults = marked.tolist(), values.is_word.tolist(), token_defaults(fields)
        start = 0
        for doc in docs:
            rows = slice(start, start + len(doc))
            start = rows.stop
            write_predictions(
                doc,
                marked=flags[rows],
                n_words=sum(words[rows]),
                values={field: column[rows] for field, column in columns.items()},
                defaults=defaults,
                spans_key=self.spans_key,
                prefix=self.extension_prefix,
            )

    def column(self, output: Output, values: Values, marked: np.ndarray) -> list[Any]:
        """Each token's value: from the user's table, else the weights' lexicon, else the head."""
        column = values.shown(output, marked).tolist() if output.learned else [""] * len(marked)
        own = self._domains.table if self._domains and output.name == DOMAIN.name else None
        weights = self._shim.weights
        for lang in values.languages if output.labels else ():
            for lexicon in (weights.lexicons.get(weights.lexicon_name(output.name, lang)), own):
                if lexicon is not None:
                    for row, label in values.listed(output, lexicon, marked, lang).items():
                        column[row] = label
        return column

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, prefix=self.extension_prefix) if self.scorer else {}

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        if "model" in exclude:
            return b""
        own = {DOMAINS_FILE: self._domains.to_bytes()} if self._domains else {}
        return srsly.msgpack_dumps(self._shim.snapshot().to_files() | own)

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> MetaphorDetector:
        if "model" not in exclude:
            files = srsly.msgpack_loads(bytes_data)
            self._shim.from_files(files)
            self._restore(files.get(DOMAINS_FILE))
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        """The component's folder in a saved pipeline is a weights folder."""
        if "model" not in exclude:
            self._shim.to_disk(path)
            if self._domains:
                Path(path, DOMAINS_FILE).write_bytes(self._domains.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> MetaphorDetector:
        if "model" not in exclude:
            self._shim.from_disk(path)
            saved = Path(path, DOMAINS_FILE)
            self._restore(saved.read_bytes() if saved.is_file() else None)
        return self

    def _restore(self, domains: bytes | None) -> None:
        register_extensions(self._shim.weights.description.outputs, self.extension_prefix)
        if self._domains and domains:
            self._domains.restore(domains)


def detector_of(nlp: Language) -> MetaphorDetector:
    return cast(MetaphorDetector, nlp.get_pipe("admul"))


def make_nlp(
    weights: Weights | Path | str = DEFAULT_WEIGHTS, *, lang: str | None = None, **settings: Any
) -> Language:
    """A blank pipeline in the weights' own language, with the detector added as "admul".

    With `lang`, it is for Docs in that language that bring their own tokens.
    """
    # spaCy would refuse NaN first, without naming the setting.
    _check_threshold(settings.get("threshold"))
    if not isinstance(weights, Weights):
        settings["weights"] = name_for(weights) if isinstance(weights, Path) else weights
        weights = Weights.load(weights)
    nlp = Language(make_vocab(lang)) if lang else spacy.blank(weights.description.lang)
    nlp.add_pipe("admul", config=settings)
    detector_of(nlp).weights = weights
    return nlp
