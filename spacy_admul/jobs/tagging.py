"""The work on one batch, the same in a plain run and on a cluster: entries in, bytes out."""

import gc
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, cast

from spacy.language import Language
from spacy.tokens import Doc

from spacy_admul import __version__
from spacy_admul.doc.remembering import settle
from spacy_admul.doc.tokenizer import TextTokenizer, make_tokenizer
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping
from spacy_admul.files.chunks import batched
from spacy_admul.jobs.batch import Batch, Plan, Result
from spacy_admul.jobs.languages import check_named, find_languages
from spacy_admul.jobs.overlap import overlapped
from spacy_admul.jobs.parsing import parse_texts
from spacy_admul.jobs.passages import passages
from spacy_admul.jobs.recording import add_doc, new_record
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.reading import docbin_parts, treebank
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import Record, to_json_lines

if TYPE_CHECKING:
    from spacy_admul.pipeline.detector import MetaphorDetector

# About 50,000 words: enough to keep the encoder efficient, and little to lose in a crash.
BATCH_CHARACTERS = 300_000
MAX_VOCABULARY = 200_000
_FOREIGN = "left untagged and out of the rates, being in another language"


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
        detector = cast("MetaphorDetector", self._nlp.get_pipe("admul"))
        self._outputs = detector.outputs
        self.settings: dict[str, Any] = {**detector.describe(), "version": __version__}
        self._lang: str = self.settings["lang"]
        check_named(plan.lang, self._lang)
        first = plan.lang or self._lang
        self._tokenizers = {first: make_tokenizer(first)}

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
        if self._plan.lang:
            langs = [self._plan.lang] * len(texts)
        else:
            langs = find_languages(texts, self._lang, result)
        tally = _Tally(result, texts, list(map(new_record, texts, langs)))
        units = self._tokenized(texts, tally.records)
        groups = batched(units, lambda unit: len(unit[0]), BATCH_CHARACTERS // 3)
        for group, following in pairwise(chain([next(groups, [])], groups, [None])):
            yield _Group(group or [], tally, is_last=following is None)

    def _is_foreign(self, record: Record) -> bool:
        return self._lang not in (record["lang"], ANY_LANGUAGE)

    def _annotate(self, group: _Group) -> None:
        docs = [doc for doc, record, _ in group.units if not self._is_foreign(record)]
        deque(self._nlp.pipe(docs, batch_size=len(docs) or 1), 0)

    def _collect(self, group: _Group) -> Result | None:
        for doc, record, offset in group.units:
            if self._is_foreign(record):
                doc.spans["metaphors"] = []
            else:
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
            result.tokens = docbin_parts.to_part(zip(texts, docs, strict=True))
        counts, account = result.totals.counts, result.totals.account
        counts.update(
            texts=len(records),
            words=sum(record["n_words"] for record in records),
            metaphors=sum(record["n_metaphors"] for record in records),
        )
        for record in records:
            if self._is_foreign(record):
                counts["foreign"] += 1
                account.add("text", _FOREIGN, 1, [f"{record['id']}: {record['lang']}"])
            elif not record["n_words"]:
                counts["empty"] += 1
                account.add("text", "had no words", 1, [record["id"]])
        return result

    def _tokenized(
        self, texts: list[Text], records: list[Record]
    ) -> Iterator[tuple[Doc, Record, int]]:
        for text, record in zip(texts, records, strict=True):
            for doc, offset in self._docs(text, record):
                settle(doc)
                yield doc, record, offset

    def _docs(self, text: Text, record: Record) -> Iterator[tuple[Doc, int]]:
        lang = record["lang"]
        if self._is_foreign(record) and not self._plan.token_suffix:
            return
        if text.make_doc:
            yield text.make_doc(self._tokenizer(lang).vocab), 0
        elif self._plan.token_suffix:
            yield self._tokenizer(lang)(text.text), 0
        else:
            for offset, passage in passages(text.text, self._tokenizer(lang)):
                yield self._tokenizer(lang)(passage), offset

    def _tokenizer(self, lang: str) -> TextTokenizer:
        """A vocabulary never forgets a word, so start another when it is large.

        `nlp.memory_zone` would bound it too, but turns off the tokenizer's cache.
        """
        if lang in self._tokenizers and len(self._tokenizers[lang].vocab.strings) > MAX_VOCABULARY:
            del self._tokenizers[lang]
            gc.collect()  # Old vocabularies are in cycles, and Python can't see how large they are.
        if lang not in self._tokenizers:
            try:
                self._tokenizers[lang] = make_tokenizer(lang)
            except AdmulError:  # The detector knows more languages than spaCy has rules for.
                self._tokenizers[lang] = make_tokenizer(ANY_LANGUAGE)
        return self._tokenizers[lang]
