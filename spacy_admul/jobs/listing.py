"""`spacy_admul.concordance`: the command line's concordance, from Python."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, cast

from spacy.tokens import Doc

from spacy_admul.analysis.question import Options
from spacy_admul.analysis.study import Study
from spacy_admul.doc.fields import RATE
from spacy_admul.doc.paraphrases import has_paraphrases
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import Account
from spacy_admul.files.chunks import batched
from spacy_admul.files.plain_values import as_text, plain_value, valid_text
from spacy_admul.jobs import paraphrasing, tagging
from spacy_admul.jobs.batch import Result
from spacy_admul.jobs.languages import find_languages, language_code, unless_foreign
from spacy_admul.jobs.recording import add_doc, new_record
from spacy_admul.jobs.tokenizing import DocMaker
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import Record

if TYPE_CHECKING:
    from spacy_admul.pipeline.detector import MetaphorDetector

logger = logging.getLogger(__name__)

Item = str | Doc | tuple[str | Doc, Mapping[str, object]]
Terms = str | Iterable[str]


def concordance(
    texts_or_docs: str | Doc | Iterable[Item],
    *,
    words: str = "all",
    domains: str | Path | None = None,
    corrections: str | Path | None = None,
    about: Mapping[str, Terms] | None = None,
    all_uses: Terms = (),
    lang: str | None = None,
    paraphrase: bool = False,
    **settings: object,
) -> list[dict[str, object]]:
    """One dict for each metaphor, in its context: ready for pandas or Polars.

    An item is a text, a Doc, or a pair of either and a dict of its columns, which may have an `id`.
    A Doc that is tagged already keeps its marks and any paraphrases, and no Doc is changed. The
    named options are those of `spacy-admul predict`, and `settings` are the component's, such as
    `weights`.
    """
    options = Options(
        words=words,
        domains=Path(domains) if domains else None,
        corrections=Path(corrections) if corrections else None,
        about=[f"{name}={','.join(_listed(terms))}" for name, terms in (about or {}).items()],
        all_uses=_listed(all_uses),
    )
    items = [texts_or_docs] if isinstance(texts_or_docs, str | Doc) else texts_or_docs
    paraphrased = paraphrasing.selection(words) if paraphrase else None
    study = Study(_records(items, lang and language_code(lang), paraphrased, settings), options)
    return [row for part in study.concordance() for row in part.iter_rows(named=True)]


def _listed(terms: Terms) -> list[str]:
    return [terms] if isinstance(terms, str) else list(terms)


def _records(
    items: Iterable[Item], lang: str | None, paraphrased: str | None, settings: dict[str, object]
) -> Iterator[Record]:
    nlp = tagging.load_pipeline(settings)
    detector = cast("MetaphorDetector", nlp.get_pipe("admul"))
    own, outputs = detector.describe()["lang"], detector.outputs
    maker = DocMaker(own, lang)
    prefix = str(settings.get("extension_prefix", ""))
    rate = prefix + RATE
    paraphrase = paraphrasing.Paraphrasing(nlp, paraphrased, lang, prefix) if paraphrased else None
    spans_key = str(settings.get("spans_key", "metaphors"))
    records: list[Record] = []

    def tag(batch: list[tuple[Text, Doc | None]]) -> Result:
        result = Result(0)
        result.totals.counts["texts"] = len(batch)
        fresh = [text for text, doc in batch if doc is None or doc._.get(rate) is None]
        admitted = zip(*maker.records(fresh, result), strict=True)
        parts, untagged = [], []
        for text, doc in batch:
            if doc is None or doc._.get(rate) is None:
                record, is_tagged = next(admitted)
                made = list(maker.docs(text, record["lang"])) if is_tagged else []
                untagged += [part for part, _ in made]
            elif "threshold" in settings:
                raise AdmulError(
                    f"Doc {text.id} is tagged already, so `threshold` would change nothing. Pass "
                    "its text instead."
                )
            else:
                record = new_record(text, lang or _language(doc, text, own))
                made = [(doc.copy() if paraphrase else doc, 0)]
            records.append(record)
            parts += [(record, *part) for part in made]
        deque(nlp.pipe(untagged), 0)
        if paraphrase:
            paraphrase((record, doc) for record, doc, _ in parts)
        for record, doc, offset in parts:
            listed = bool(paraphrase) or has_paraphrases(doc, prefix)
            add_doc(record, doc, offset, outputs, spans_key, prefix=prefix, paraphrases=listed)
            if not offset:
                maker.note_limits(record, doc, result)
                if paraphrase:
                    paraphrase.note_limits(record, result)
        return result

    texts = (_text(item, number) for number, item in enumerate(items, 1))
    batches = batched(texts, lambda pair: len(pair[0].text) + 1, tagging.BATCH_CHARACTERS)
    account = Account()
    for result in unless_foreign(map(tag, batches), own):
        account.update(result.totals.account)
        yield from records
        records.clear()
    for line in account.lines():
        logger.warning(line)


def _language(tagged: Doc, text: Text, own: str) -> str:
    """Other weights may have tagged it, so it need not be in the `own` language of these."""
    if tagged.lang_ not in ("", ANY_LANGUAGE):
        return tagged.lang_
    return find_languages([text], own, Result(0))[0]


def _text(item: Item, number: int) -> tuple[Text, Doc | None]:
    body, columns = item if isinstance(item, tuple) and len(item) == 2 else (item, {})
    if not (isinstance(body, str | Doc) and isinstance(columns, Mapping)):
        raise AdmulError(
            f"Item {number} is a {type(item).__name__}. `concordance` takes texts, Docs, or pairs "
            "of either and a dict. For a table's missing values, use fillna('')."
        )
    doc = body if isinstance(body, Doc) else None
    stored = {} if doc is None else doc.user_data
    meta = plain_value({**(stored.get("meta") or {}), **columns}, f"Item {number}")
    id_ = as_text(meta.pop("id", stored.get("id", number)))
    make_doc = None if doc is None else lambda _: doc.copy()
    return Text(id_, valid_text(str(body)), meta, make_doc=make_doc), doc
