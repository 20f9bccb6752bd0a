"""The work on one batch, the same in a plain run and on a cluster: entries in, bytes out."""

import gc
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, cast

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from spacy_admul import __version__
from spacy_admul.errors import AdmulError
from spacy_admul.files.chunks import batched
from spacy_admul.jobs.overlap import overlapped
from spacy_admul.jobs.passages import passages
from spacy_admul.jobs.recording import add_doc, new_record
from spacy_admul.reading import stored_docs, treebank
from spacy_admul.reading.entries import Entry, Text
from spacy_admul.reading.metadata import MetaTable, add_columns
from spacy_admul.records.record import Record, to_json_lines

if TYPE_CHECKING:
    from spacy_admul.pipeline.detector import MetaphorDetector

# About 50,000 words: enough to keep the encoder efficient, and little to lose in a crash.
BATCH_CHARACTERS = 300_000
MAX_VOCABULARY = 200_000
TOKEN_SUFFIXES = (".conllu", ".spacy")


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to know."""

    detector: dict[str, Any] = field(default_factory=dict)
    match: re.Pattern[str] | None = None
    meta: MetaTable | None = None
    path_columns: dict[str, dict[str, str]] = field(default_factory=dict)
    """What `--name-pattern` found, by the source's name."""
    skip_bad: bool = False
    token_suffix: str | None = None
    """The output's extension, if it is one of TOKEN_SUFFIXES."""


@dataclass
class Batch:
    entries: list[Entry]
    position: int
    """Roughly how many bytes of the input have been read, this batch included."""


@dataclass
class Result:
    position: int
    records: bytes = b""
    tokens: bytes = b""
    """The batch in the plan's token format, if it has one."""
    counts: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)


@dataclass
class _Tally:
    """A batch on its way."""

    result: Result
    texts: list[Text]
    records: list[Record]
    docs: list[Doc] = field(default_factory=list)


@dataclass
class _Group:
    """Docs that are tagged together, each with its record and its offset in that record's text."""

    units: list[tuple[Doc, Record, int]]
    tally: _Tally
    is_last: bool


def load_pipeline(settings: dict[str, Any]) -> Language:
    from spacy_admul.pipeline.detector import make_nlp

    return make_nlp(**settings)


class Tagger:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._nlp = load_pipeline(plan.detector)
        self._use_tokenizer(self._nlp.tokenizer)
        detector = cast("MetaphorDetector", self._nlp.get_pipe("admul"))
        self._outputs = detector.outputs
        self.settings: dict[str, Any] = {**detector.describe(), "version": __version__}

    def tag_all(self, batches: Iterable[Batch]) -> Iterator[Result]:
        groups = (group for batch in batches for group in self._groups(batch))
        return filter(None, overlapped(groups, self._annotate, self._collect))

    def tag(self, batch: Batch) -> Result:
        (result,) = self.tag_all([batch])
        return result

    def _groups(self, batch: Batch) -> Iterator[_Group]:
        """A batch with a book in it makes several groups, so that few Docs exist at a time."""
        result = Result(batch.position, counts=Counter(read=len(batch.entries)))
        texts = list(self._texts(batch.entries, result))
        tally = _Tally(result, texts, [new_record(text, self.settings["lang"]) for text in texts])
        units = self._tokenized(texts, tally.records)
        groups = batched(units, lambda unit: len(unit[0]), BATCH_CHARACTERS // 3)
        for group, following in pairwise(chain([next(groups, [])], groups, [None])):
            yield _Group(group or [], tally, is_last=following is None)

    def _annotate(self, group: _Group) -> None:
        docs = [doc for doc, _, _ in group.units]
        deque(self._nlp.pipe(docs, batch_size=len(docs) or 1), 0)

    def _collect(self, group: _Group) -> Result | None:
        for doc, record, offset in group.units:
            add_doc(record, doc, offset, self._outputs)
            if self._plan.token_suffix:
                group.tally.docs.append(doc)
        return self._conclude(group.tally) if group.is_last else None

    def _conclude(self, tally: _Tally) -> Result:
        result, texts, records, docs = tally.result, tally.texts, tally.records, tally.docs
        result.records = to_json_lines(records)
        if self._plan.token_suffix == ".conllu":
            result.tokens = "".join(map(treebank.to_conllu, texts, docs, records)).encode()
        elif self._plan.token_suffix == ".spacy":
            result.tokens = stored_docs.to_part(zip(texts, docs, strict=True))
        result.counts.update(
            texts=len(records),
            words=sum(record["n_words"] for record in records),
            metaphors=sum(record["n_metaphors"] for record in records),
            skipped=len(result.skipped),
        )
        return result

    def _texts(self, entries: list[Entry], result: Result) -> Iterator[Text]:
        plan = self._plan
        for entry in entries:
            try:
                text = entry.parse()
            except AdmulError as error:
                if not plan.skip_bad:
                    raise AdmulError(
                        f"{error}\nTo go on past broken rows, use --skip-bad."
                    ) from None
                result.skipped.append(str(error))
                continue
            if text.repaired:
                result.counts["repaired"] += 1
            if plan.match and not plan.match.search(text.text):
                result.counts["unmatched"] += 1
                continue
            if plan.path_columns:
                add_columns(text, plan.path_columns[entry.source.name])
            if plan.meta:
                columns = plan.meta.find(text, entry.source)
                result.counts["without_meta"] += columns is None
                add_columns(text, columns or plan.meta.blank)
            yield text

    def _tokenized(
        self, texts: list[Text], records: list[Record]
    ) -> Iterator[tuple[Doc, Record, int]]:
        for text, record in zip(texts, records, strict=True):
            if text.make_doc:
                yield text.make_doc(self._bounded_tokenizer().vocab), record, 0
            elif self._plan.token_suffix:
                yield self._bounded_tokenizer()(text.text), record, 0
            else:
                for offset, passage in passages(text.text, self._tokenizer):
                    yield self._bounded_tokenizer()(passage), record, offset

    def _bounded_tokenizer(self) -> Any:
        """A vocabulary never forgets a word, so start another when it is large.

        `nlp.memory_zone` would bound it too, but turns off the tokenizer's cache.
        """
        if len(self._tokenizer.vocab.strings) > MAX_VOCABULARY:
            self._use_tokenizer(spacy.blank(self.settings["lang"]).tokenizer)
            gc.collect()  # Old vocabularies are in cycles, and Python can't see how large they are.
        return self._tokenizer

    def _use_tokenizer(self, tokenizer: Any) -> None:
        if isinstance(tokenizer, Tokenizer):
            tokenizer.max_cache_size = MAX_VOCABULARY
        self._tokenizer: Any = tokenizer
