"""Drawing random sentences from records."""

import heapq
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from spacy.tokens import Doc

from spacy_admul.coding.further_codes import CodedOutput, Outputs
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.tokenizer import check_language, make_tokenizer
from spacy_admul.doc.words import word_mask
from spacy_admul.errors import AdmulError
from spacy_admul.records.record import Record

_tokenizer = cache(make_tokenizer)


def draw_sentences(
    records: Iterable[Record],
    n: int,
    seed: int,
    lang: str | None = None,
    exclude: Iterable[str] = (),
    outputs: Sequence[CodedOutput] = (),
) -> list[Sentence]:
    """Up to `n` sentences in random order, each as likely as any other, marked or not.

    Words carry the model's labels and `outputs`, and other tokens None. `meta` has the record's
    `id` and `meta`. A larger `n` with the same seed starts with the same sentences. `lang`
    overrides the records' own. `exclude` has sentences to leave out, however they are spaced.
    """
    if lang:
        _tokenizer(check_language(lang))  # A mistyped code shouldn't wait for the records.
    taken = set(map(_unspaced, exclude))
    candidates = (
        (record, start, end)
        for record in _having(records, outputs)
        for start, end in _sentences(record, lang)
        if not (taken and _unspaced(record["text"][start:end]) in taken)
    )
    generator = random.Random(seed)
    drawn = heapq.nsmallest(n, candidates, key=lambda _: generator.random())
    return [_labelled(*candidate, lang, outputs) for candidate in drawn]


def _tokenized(record: Record, lang: str | None, start: int = 0, end: int | None = None) -> Doc:
    return _tokenizer(lang or record.get("lang") or "en")(record["text"][start:end])


def _unspaced(sentence: str) -> str:
    return "".join(sentence.split())


def _having(records: Iterable[Record], outputs: Sequence[CodedOutput]) -> Iterator[Record]:
    for record in records:
        for output in outputs:
            if any(metaphor.get(output.key) is None for metaphor in record["metaphors"]):
                raise AdmulError(
                    f"The results have no {output.name} to fill in. Tag the texts again with "
                    "weights that have it, or leave out --prefill."
                )
        yield record


def _sentences(record: Record, lang: str | None) -> list[tuple[int, int]]:
    """The offsets of the sentences that have words. Format 1 doesn't hold them."""
    if record.get("sentences") is not None:
        return [(start, end) for start, end, n_words in record["sentences"] if n_words]
    doc = _tokenized(record, lang)
    is_word = word_mask(doc)
    spans = (doc[start:end] for start, end in sentence_bounds(doc) if is_word[start:end].any())
    return [(span.start_char, span.end_char) for span in spans]


def _labelled(
    record: Record, start: int, end: int, lang: str | None, outputs: Sequence[CodedOutput]
) -> Sentence:
    doc = _tokenized(record, lang, start, end)
    is_word = word_mask(doc)
    tokens = [token for token in doc if not token.is_space]
    nearby = [x for x in record["metaphors"] if start < x["end"] and x["start"] < end]
    # By overlap, as the record may come from a file with tokens of its own.
    marks = [
        next((x for x in nearby if x["start"] - start - len(t) < t.idx < x["end"] - start), None)
        for t in tokens
    ]
    labels = [
        int(mark is not None) if is_word[token.i] else None
        for token, mark in zip(tokens, marks, strict=True)
    ]
    answers: Outputs = {
        output.name: [mark and output.parse(str(mark[output.key]), record["id"]) for mark in marks]
        for output in outputs
    }
    # A sheet tells tokens apart by the spaces between them.
    words = [_unspaced(token.text) for token in tokens]
    meta = {"id": record["id"], "meta": record["meta"]}
    return Sentence(words, labels, meta=meta, outputs=answers)
