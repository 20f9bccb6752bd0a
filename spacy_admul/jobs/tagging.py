"""The work on one batch, the same in a plain run and on a cluster: entries in, bytes out."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc

from spacy_admul import __version__
from spacy_admul.files.account import keeping
from spacy_admul.files.chunks import batched
from spacy_admul.jobs.batch import Batch, Plan, Result
from spacy_admul.jobs.overlap import overlapped
from spacy_admul.jobs.paraphrasing import Paraphrasing
from spacy_admul.jobs.parsing import parse_texts
from spacy_admul.jobs.recording import add_doc
from spacy_admul.jobs.tokenizing import DocMaker
from spacy_admul.reading import docbin_parts, treebank
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import Record, to_json_lines

if TYPE_CHECKING:
    from spacy_admul.pipeline.detector import MetaphorDetector

# About 50,000 words: enough to keep the encoder efficient, and little to lose in a crash.
BATCH_CHARACTERS = 300_000


@dataclass
class _Tally:
    """A batch on its way."""

    result: Result
    texts: list[Text]
    records: list[Record]
    tagged: list[bool]
    docs: list[Doc] = field(default_factory=list)


class _Unit(NamedTuple):
    """A Doc, with its record and its offset in that record's text."""

    doc: Doc
    record: Record
    offset: int
    is_tagged: bool


@dataclass
class _Group:
    """Docs that are tagged together."""

    units: list[_Unit]
    tally: _Tally
    is_last: bool


def load_pipeline(settings: dict[str, Any]) -> Language:
    from spacy_admul.pipeline.detector import make_nlp

    return make_nlp(**settings)


class Tagger:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._nlp = load_pipeline(plan.detector)
        detector = cast("MetaphorDetector", self._nlp.get_pipe("admul"))
        self._outputs = detector.outputs
        self.settings: dict[str, Any] = {**detector.describe(), "version": __version__}
        self._maker = DocMaker(self.settings["lang"], plan.lang)
        words = plan.paraphrase
        self._paraphrase = Paraphrasing(self._nlp, words, plan.lang) if words else None
        self.settings["paraphrase"] = self._paraphrase and self._paraphrase.settings

    def tag_all(self, batches: Iterable[Batch]) -> Iterator[Result]:
        groups = (group for batch in batches for group in self._groups(batch))
        return filter(None, overlapped(groups, self._annotate, self._collect))

    def tag(self, batch: Batch) -> Result:
        (result,) = self.tag_all([batch])
        return result

    def _groups(self, batch: Batch) -> Iterator[_Group]:
        """A batch with a book in it makes several groups, so that few Docs exist at a time."""
        result = Result(batch.position)
        result.totals.counts["read"] = len(batch.entries)
        with keeping() as result.totals.account:
            texts = list(parse_texts(batch.entries, self._plan, result))
        tally = _Tally(result, texts, *self._maker.records(texts, result))
        groups = batched(self._tokenized(tally), lambda unit: len(unit.doc), BATCH_CHARACTERS // 3)
        for group, following in pairwise(chain([next(groups, [])], groups, [None])):
            yield _Group(group or [], tally, is_last=following is None)

    def _annotate(self, group: _Group) -> None:
        docs = [unit.doc for unit in group.units if unit.is_tagged]
        deque(self._nlp.pipe(docs, batch_size=len(docs) or 1), 0)
        if self._paraphrase:
            self._paraphrase((unit.record, unit.doc) for unit in group.units if unit.is_tagged)

    def _collect(self, group: _Group) -> Result | None:
        for doc, record, offset, is_tagged in group.units:
            if is_tagged:
                add_doc(record, doc, offset, self._outputs, paraphrases=bool(self._paraphrase))
                if not offset:
                    self._maker.note_limits(record, doc, group.tally.result)
                    if self._paraphrase:
                        self._paraphrase.note_limits(record, group.tally.result)
            else:
                doc.spans["metaphors"] = []
            if self._plan.token_suffix:
                group.tally.docs.append(doc)
        return self._conclude(group.tally) if group.is_last else None

    def _conclude(self, tally: _Tally) -> Result:
        result, texts, records, docs = tally.result, tally.texts, tally.records, tally.docs
        result.records = to_json_lines(records)
        if self._plan.token_suffix == ".conllu":
            result.tokens = "".join(
                map(treebank.to_conllu, texts, docs, records, strict=True)
            ).encode()
        elif self._plan.token_suffix == ".spacy":
            result.tokens = docbin_parts.to_part(zip(texts, docs, strict=True))
        counts, account = result.totals.counts, result.totals.account
        counts.update(
            texts=len(records),
            words=sum(record["n_words"] for record in records),
            metaphors=sum(record["n_metaphors"] for record in records),
        )
        for record, is_tagged in zip(records, tally.tagged, strict=True):
            if is_tagged and not record["n_words"]:
                counts["empty"] += 1
                account.add("text", "had no words", 1, [record["id"]])
        return result

    def _tokenized(self, tally: _Tally) -> Iterator[_Unit]:
        whole = bool(self._plan.token_suffix)
        for text, record, is_tagged in zip(tally.texts, tally.records, tally.tagged, strict=True):
            if is_tagged or whole:
                for doc, offset in self._maker.docs(text, record["lang"], whole=whole):
                    yield _Unit(doc, record, offset, is_tagged)
