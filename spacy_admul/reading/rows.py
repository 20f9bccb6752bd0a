"""Files that hold a text in each row: tables, JSON and Parquet."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.decoding import BAD_BYTE
from spacy_admul.files.plain_values import as_text, plain_value, too_deep, valid_text
from spacy_admul.reading import tweets
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text
from spacy_admul.reading.json_items import Item, read_items
from spacy_admul.tables.body import UNCOMPUTED
from spacy_admul.tables.header import Row, has_name
from spacy_admul.tables.table import find_column, read_grid, to_table

TEXT_NAMES = (
    *("text", "full_text", "body", "content", "contents", "sentence", "transcript", "speech"),
    *("tweet", "tweet_text", "post", "post_text", "message", "comment", "review", "response"),
)
ID_NAMES = (
    *("id", "doc_id", "docid", "document_id", "text_id", "sent_id", "sentence_id", "speech_id"),
    *("tweet_id", "status_id", "id_str", "post_id", "message_id", "comment_id", "review_id"),
)
_BLANK_FORMULAS = (
    "read as blank, as formulas with no stored value; open the file in a spreadsheet program and "
    "save it"
)


class _Columns(NamedTuple):
    text: str
    id: str | None
    may_be_cut: bool
    """Whether another field may have the whole of the text."""


def split_table(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    names = [options.text_column] if options.text_column else TEXT_NAMES
    suffix = f".{source.format}"
    grid = read_grid(
        stream, source.name, suffix, names, options.decoding, options.sheet, source.size
    )
    table = to_table(grid, source.name, names, ragged=False)
    columns = _find_columns(table.header, source.name, options)
    for number, row in enumerate(table.rows, 1):
        if row.merged or row.uncomputed:
            row = _from_sheet(row, table.header, columns, f"{source.name}, line {row.line}")
        if row.problem:
            yield Entry.broken(source, row.problem, row.progress)
            continue
        values = dict(zip(table.header, row.cells, strict=True))
        arguments = (values, columns, number, f"line {row.line}", row.repaired)
        size = len(values[columns.text]) + sum(map(len, row.cells)) // 10
        yield Entry(source, _parse_row, arguments, size, row.progress)


def _from_sheet(row: Row, header: list[str], columns: _Columns, place: str) -> Row:
    if any(header[i] in (columns.text, columns.id) for i in row.uncomputed):
        return row._replace(problem=f"{place}: {UNCOMPUTED}")
    note("cell", _BLANK_FORMULAS, place, len(row.uncomputed))
    at = header.index(columns.text)
    if at not in row.merged:
        return row
    # Its words would count twice.
    note("row", "left empty, as the text is merged with the row above", place)
    return row._replace(cells=[*row.cells[:at], "", *row.cells[at + 1 :]])


def split_parquet(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    from spacy_admul.records import parquet

    header, n_rows, rows = parquet.read_rows(stream, source.name)
    columns = _find_columns(header, source.name, options)
    for number, values in enumerate(rows, 1):
        size = len(str(values[columns.text])) + len(str(values)) // 10
        arguments = (values, columns, number, f"row {number}")
        yield Entry(source, _parse_row, arguments, size, number / n_rows)


def split_json_lines(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    """JSON Lines, where a broken line can be skipped, or any other JSON, where it can't."""
    items = _json_items if source.format == "json" else _json_lines
    for number, (raw, line, n_read) in enumerate(items(stream, source, options), 1):
        arguments = (raw, options, number, line)
        yield Entry(source, _parse_json, arguments, len(raw), source.share(n_read))


def _json_lines(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Item]:
    n_read = 0
    for number, line in enumerate(options.decoding.lines(stream, source.name), 1):
        n_read += len(line)
        if line.strip():
            yield Item(line, number, n_read)


def _json_items(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Item]:
    with options.decoding.open(stream, source.name) as text:
        items = read_items(text, source.name)
        first = list(islice(items, 2))
        if len(first) == 1:
            first = _unwrapped(first[0], source, options)
        for item in chain(first, items):
            is_string = item.json.startswith('"')
            yield item._replace(json=f'{{"text": {item.json}}}') if is_string else item


def _unwrapped(item: Item, source: Source, options: ReadOptions) -> list[Item]:
    """The rows of a file such as {"data": [...]}, which is how web services answer."""
    value = json.loads(item.json)
    if not isinstance(value, dict):
        return [item]
    names = [options.text_column] if options.text_column else TEXT_NAMES
    lists = [
        key
        for key, rows in value.items()
        if isinstance(rows, list) and any(isinstance(x, dict) and has_name(x, names) for x in rows)
    ]
    if len(lists) != 1 or has_name([key for key in value if key not in lists], names):
        return [item]
    for key in (key for key in value if key not in lists):
        note("key", "of JSON left out, beside the list of texts", f"{source.name}, {key!r}")
    return [item._replace(json=json.dumps(row, ensure_ascii=False)) for row in value[lists[0]]]


def _parse_json(source: Source, raw: str, options: ReadOptions, number: int, line: int) -> Text:
    where = f"line {line}, item {number}" if source.format == "json" else f"line {line}"
    place = f"{source.name}, {where}"
    unit = "item" if source.format == "json" else "line"
    try:
        values = json.loads(options.decoding.mend(raw, source.name, line))
    except RecursionError:
        raise too_deep(place) from None
    except ValueError:
        raise AdmulError(
            f"{place}: not valid JSON. Each line is one object; for an array, pass "
            "--input-format json."
        ) from None
    if not isinstance(values, dict):
        raise AdmulError(f'{place}: each {unit} is one JSON object, such as {{"text": "…"}}.')
    try:
        columns = _columns_of_keys(tuple(values), options)
    except AdmulError as error:
        raise AdmulError(f"{place}{error}") from None
    return _parse_row(source, values, columns, number, where, BAD_BYTE in raw)


@lru_cache(maxsize=64)
def _columns_of_keys(keys: tuple[str, ...], options: ReadOptions) -> _Columns:
    return _find_columns(keys, "", options)


def _find_columns(header: Sequence[str], name: str, options: ReadOptions) -> _Columns:
    text = find_column(
        header,
        TEXT_NAMES,
        name=name,
        role="text",
        chosen=options.text_column,
        option="--text-column",
    )
    identifier = find_column(
        header,
        ID_NAMES,
        name=name,
        role="id",
        chosen=options.id_column,
        option="--id-column",
        required=False,
    )
    assert text is not None
    may_be_cut = options.text_column is None and tweets.has_whole_texts(header)
    return _Columns(header[text], None if identifier is None else header[identifier], may_be_cut)


def _parse_row(
    source: Source,
    values: dict[str, Any],
    columns: _Columns,
    number: int,
    where: str,
    repaired: bool = False,
) -> Text:
    place = f"{source.name}, {where}"
    if isinstance(values[columns.text], dict | list | bytes):
        kind = type(values[columns.text]).__name__
        raise AdmulError(
            f"{place}: {columns.text!r} should hold a string, not {kind}. Save one row or object "
            "for each text, or choose another column with --text-column."
        )
    text = as_text(plain_value(values[columns.text], place))
    if columns.may_be_cut and (whole := tweets.whole_text(text, values)):
        field, text = whole[0], valid_text(whole[1])
        note("text", f"taken from {field!r}, since {columns.text!r} is cut short", place)
    limits.check_row_size(len(text), place)
    identifier = "" if columns.id is None else as_text(plain_value(values[columns.id], place))
    own = (columns.text, columns.id)
    meta = plain_value({key: value for key, value in values.items() if key not in own}, place)
    return Text(identifier if identifier.strip() else source.row_id(number), text, meta, repaired)
