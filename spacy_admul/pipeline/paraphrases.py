"""The `admul_paraphrase` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, cast

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from spacy_admul.doc.fields import MARK, RATE, read_field
from spacy_admul.doc.paraphrases import write_paraphrases
from spacy_admul.doc.respelling import words_as_read
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.errors import AdmulError
from spacy_admul.outputs import STANDARD, WORD_CLASS
from spacy_admul.paraphrase import masked_words
from spacy_admul.paraphrase.paraphraser import Paraphraser
from spacy_admul.paraphrase.place import Place, places_in
from spacy_admul.runtime.weights import Weights
from spacy_admul.word_classes import CONTENT_CLASSES

if TYPE_CHECKING:
    from spacy_admul.pipeline.detector import MetaphorDetector

_SELECTIONS = ("vivid", "content")
_VIVIDNESS = STANDARD["vividness"]


class ParaphrasePipe:
    """Gives plain words for those that the last detector before it has marked."""

    def __init__(self, nlp: Language, name: str, words: str) -> None:
        if words not in _SELECTIONS:
            raise AdmulError(f"For {name}, words is 'vivid' or 'content', not '{words}'.")
        self.name, self.words = name, words
        self._nlp = nlp
        self._saved: Path | None = None
        self._on_error: Callable = raise_error

    @property
    def _detector(self) -> MetaphorDetector:
        # Found late, since pipes may be added in any order.
        earlier = takewhile(lambda pipe: pipe is not self, dict(self._nlp.components).values())
        detectors = [pipe for pipe in earlier if hasattr(pipe, "outputs")]
        if not detectors:
            raise AdmulError(
                f"'{self.name}' needs a metaphor detector before it. Add one with "
                f"nlp.add_pipe('admul', before='{self.name}')."
            )
        return cast("MetaphorDetector", detectors[-1])

    @cached_property
    def _encoder(self) -> Weights:
        if self._saved:
            return Weights.load(self._saved)
        return masked_words.load_encoder(getattr(self._detector, "weights", None))

    @cached_property
    def paraphraser(self) -> Paraphraser:
        return Paraphraser(self._encoder)

    def least_vividness(self) -> float:
        """From which vividness a marked content word is paraphrased."""
        outputs = {output.name: output for output in self._detector.outputs}
        if self.words == "content":
            return 0.0
        if _VIVIDNESS.name not in outputs:
            raise AdmulError(
                "By default only vivid metaphors are paraphrased, and these weights haven't "
                "learned vividness. Use 'fast' or 'accurate', or paraphrase every marked content "
                "word: words='content', or on the command line --words content."
            )
        return outputs[_VIVIDNESS.name].threshold

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                self.annotate(docs)
            except Exception as error:
                self._on_error(self.name, self, docs, error)
            else:
                yield from docs

    def get_error_handler(self) -> Callable:
        return self._on_error

    def set_error_handler(self, handler: Callable) -> None:
        self._on_error = handler

    def annotate(self, docs: Sequence[Doc]) -> None:
        least, prefix = self.least_vividness(), getattr(self._detector, "extension_prefix", "")
        by_doc = [self._places(doc, least, prefix) for doc in docs]
        places = [place for own in by_doc for place in own.values()]
        found = iter(self.paraphraser(places) if places else ())
        for doc, own in zip(docs, by_doc, strict=True):
            write_paraphrases(doc, {i: next(found) for i in own}, prefix)

    def _places(self, doc: Doc, least_vividness: float, prefix: str) -> dict[int, Place]:
        marks = read_field(doc, prefix + MARK)
        if not any(marks):
            if doc._.get(prefix + RATE) is None:
                raise AdmulError(
                    f"'{self.name}' got a Doc that no detector has tagged. Run 'admul' before it."
                )
            return {}
        # Without a word class, which some weights lack, the paraphraser finds one itself.
        classes = read_field(doc, prefix + WORD_CLASS.field, "")
        vividness = read_field(doc, prefix + _VIVIDNESS.field)
        chosen = [
            i
            for i, (mark, pos, value) in enumerate(zip(marks, classes, vividness, strict=True))
            if mark and value >= least_vividness and (pos in CONTENT_CLASSES or not pos)
        ]
        return places_at(doc, chosen) if chosen else {}

    def __getstate__(self) -> dict[str, object]:
        # A runtime session can't be pickled, and each process can read the encoder itself.
        return {k: v for k, v in vars(self).items() if k not in ("_encoder", "paraphraser")}

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        """With the encoder, so that the saved pipeline needs no network."""
        if "model" not in exclude:
            self._encoder.save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> ParaphrasePipe:
        if "model" not in exclude:
            self._saved = Path(path).absolute()
            self._encoder = Weights.load(self._saved)
            vars(self).pop("paraphraser", None)
        return self


def places_at(doc: Doc, chosen: Sequence[int]) -> dict[int, Place]:
    """The tokens with these indices, which are in order, each among its neighbours."""
    spaces = doc.to_array("SPACY").tolist()
    return places_in(words_as_read(doc), spaces, sentence_bounds(doc), chosen)
