"""spaCy's DocBin: Docs in, with all their annotations."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import IO, Any

import srsly
from spacy.language import BaseDefaults
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab, create_vocab

from spacy_admul.files import limits
from spacy_admul.files.plain_values import as_text, plain_value
from spacy_admul.files.problems import reading_as
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text


@cache
def remember_msgpack_plugins() -> None:
    """Otherwise srsly searches all entry points and registries, three times for each Doc."""
    for registry in (srsly.msgpack.msgpack_encoders, srsly.msgpack.msgpack_decoders):
        registry.get_all = registry.get_all().copy


class _ReadyDoc:
    """Gives the Doc as it is, and travels to a worker without its whole vocabulary."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    def __call__(self, vocab: Vocab) -> Doc:
        return self.doc

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_load_doc, _to_bytes([self.doc]))


def _to_bytes(docs: Iterable[Doc]) -> bytes:
    remember_msgpack_plugins()
    return DocBin(store_user_data=True, docs=docs).to_bytes()


def _load_doc(data: bytes, vocab: Vocab) -> Doc:
    remember_msgpack_plugins()
    return next(DocBin().from_bytes(data).get_docs(vocab))


def split(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    remember_msgpack_plugins()
    with reading_as("a DocBin", source.name):
        stored = DocBin().from_bytes(stream.read())
        for number, doc in enumerate(stored.get_docs(create_vocab("xx", BaseDefaults)), 1):
            text, labels = doc.text, [doc.user_data.get(key) for key in ("id", "meta")]
            arguments = (text, labels, _ReadyDoc(doc), number)
            yield Entry(source, _parse, arguments, len(text), number / len(stored))


def _parse(source: Source, text: str, labels: list[Any], make_doc: _ReadyDoc, number: int) -> Text:
    place = f"{source.name}, Doc {number}"
    limits.check_row_size(len(text), place)
    identifier, meta = plain_value(labels, place)
    meta = meta if isinstance(meta, dict) else {}
    return Text(as_text(identifier) or source.row_id(number), text, meta, make_doc=make_doc)
