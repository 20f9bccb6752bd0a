"""The report's data comes in packs, each compressed apart, so that the page opens only what it
needs. packs.js reads them."""

import base64
import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

# Higher levels take twice as long, to save a tenth.
_COMPRESSION = 3
_DIGITS = 20


class Pack(NamedTuple):
    name: str
    kind: str
    """Text, JSON, or the name of a typed array in JavaScript."""
    content: str


def text_pack(name: str, text: str) -> Pack:
    return _pack(name, "text", text.encode())


def json_pack(name: str, value: object) -> Pack:
    return _pack(name, "json", json.dumps(value, ensure_ascii=False, allow_nan=False).encode())


def number_pack(name: str, values: np.ndarray | pl.Series) -> Pack:
    """Floats, or whole numbers from 0 up in the narrowest type that holds them."""
    array = np.asarray(values)
    if array.dtype.kind != "f":
        array = array.astype(np.min_scalar_type(int(array.max(initial=0))))
    little_endian = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return _pack(name, f"{array.dtype.name.capitalize()}Array", little_endian.tobytes())


def label_packs(name: str, labels: pl.Series, dates: pl.Series | None = None) -> Iterator[Pack]:
    """The distinct labels, in order, and each row's place among them, by which the page sorts.
    `dates` are the labels written year first, if they are dates."""
    labels = labels.cast(pl.String).fill_null("")
    rows = labels.to_frame("label").with_columns(date=dates)
    ordered = _in_order(rows[labels.arg_unique()])
    yield json_pack(f"{name}-labels", ordered.to_list())
    yield number_pack(name, labels.cast(pl.Enum(ordered)).to_physical())


def _in_order(rows: pl.DataFrame) -> pl.Series:
    """Dates and numbers by value, and then words, with "part 9" before "part 10"."""
    label = pl.col("label")
    padded = (
        label.str.to_lowercase()
        .str.normalize("NFD")
        .str.replace_all("([0-9]+)", "0" * _DIGITS + "${1}")
        .str.replace_all(f"0*([0-9]{{{_DIGITS},}})", "${1}")
    )
    number = label.cast(pl.Float64, strict=False).fill_nan(None)
    return rows.sort(pl.col("date").cast(pl.String), number, padded, label, nulls_last=True)[
        "label"
    ]


def _pack(name: str, kind: str, content: bytes) -> Pack:
    return Pack(name, kind, base64.b64encode(zlib.compress(content, _COMPRESSION)).decode())
