"""Writing a DocBin batch by batch.

spaCy's `DocBin.add` looks up nine strings for each token in Python, so the same message is put
together here from arrays.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.attrs import IDS
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_admul.reading.entries import Text
from spacy_admul.reading.stored_docs import remember_msgpack_plugins

_LENGTH_BYTES = 8
_COMPRESSION = 2
_STRING_ATTRS = ("ORTH", "TAG", "LEMMA", "NORM", "MORPH", "DEP", "ENT_TYPE", "ENT_KB_ID", "ENT_ID")


def to_part(tagged: Iterable[tuple[Text, Doc]]) -> bytes:
    """Some Docs, in a form that can be appended to a file for `merge_parts`."""
    docs = []
    for text, doc in tagged:
        doc.user_data.update(id=text.id, meta=text.meta)
        docs.append(doc)
    data = _packed(_message(docs)) if docs else b""
    return data and len(data).to_bytes(_LENGTH_BYTES) + data


def merge_parts(parts: Path, path: Path) -> None:
    merged = _message([])
    strings: set[str] = set()
    arrays = {key: bytearray() for key in ("tokens", "spaces", "lengths")}
    with parts.open("rb") as file:
        while length := int.from_bytes(file.read(_LENGTH_BYTES)):
            part = srsly.msgpack_loads(zlib.decompress(file.read(length)))
            strings.update(part["strings"])
            for key, array in arrays.items():
                array += part[key]
            for key in ("cats", "flags", "span_groups", "user_data"):
                merged[key] += part[key]
    path.write_bytes(_packed(merged | arrays | {"strings": sorted(strings)}))


def _packed(message: dict[str, Any]) -> bytes:
    return zlib.compress(srsly.msgpack_dumps(message), _COMPRESSION)


def _message(docs: Sequence[Doc]) -> dict[str, Any]:
    remember_msgpack_plugins()
    empty = DocBin()
    tokens = [doc.to_array(empty.attrs).reshape(-1, len(empty.attrs)) for doc in docs]
    return {
        "version": empty.version,
        "attrs": empty.attrs,
        "tokens": b"".join(array.tobytes() for array in tokens),
        "spaces": b"".join(doc.to_array("SPACY").astype(bool).tobytes() for doc in docs),
        "lengths": np.array(list(map(len, docs)), np.int32).tobytes(),
        "strings": sorted(_strings(docs, tokens, empty.attrs)),
        "cats": [doc.cats for doc in docs],
        "flags": [{"has_unknown_spaces": doc.has_unknown_spaces} for doc in docs],
        "span_groups": [doc.spans.to_bytes() for doc in docs],
        "user_data": [srsly.msgpack_dumps(doc.user_data) for doc in docs],
    }


def _strings(docs: Sequence[Doc], tokens: list[np.ndarray], attrs: list[Any]) -> set[str]:
    columns = [attrs.index(IDS[name]) for name in _STRING_ATTRS]
    arrays: defaultdict[Vocab, list[np.ndarray]] = defaultdict(list)
    in_spans: set[int] = set()
    for doc, array in zip(docs, tokens, strict=True):
        arrays[doc.vocab].append(array)
        for group in doc.spans.values():
            in_spans.update(key for span in group for key in (span.label, span.kb_id, span.id))
    return {
        vocab.strings[key]
        for vocab, own in arrays.items()
        for key in in_spans.union(np.unique(np.vstack(own)[:, columns]).tolist())
        if key in vocab.strings  # type: ignore[operator]
    }
