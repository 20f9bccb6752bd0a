"""Files that hold a text in each row: tables, JSON Lines and Parquet."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import IO, Any, NamedTuple

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import BAD_BYTE
from spacy_admul.files.values import as_text, plain_value, too_deep
from spacy_admul.reading.entries import Entry, ReadOptions, Source, Text
from spacy_admul.tables.table import find_column, read_grid, to_table

TEXT_NAMES = (
    *("text", "full_text", "body", "content", "contents", "sentence", "transcript", "speech"),
    *("tweet", "tweet_text", "post", "post_text", "message", "comment", "review", "response"),
)
ID_NAMES = (
    *("id", "doc_id", "docid", "document_id", "text_id", "sent_id", "sentence_id", "speech_id"),
    *("tweet_id", "status_id", "id_str", "post_id", "message_id", "comment_id", "review_id"),
)


class _Columns(NamedTuple):
    text: str
    id: str | None


def split_table(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    names = [options.text_column] if options.text_column else TEXT_NAMES
    suffix = f".{source.format}"
    grid = read_grid(stream, source.name, suffix, names, options.decoding, options.sheet)
    # A sheet's rows end at their last filled cell; a line that ends early has lost something.
    table = to_table(grid, source.name, names, ragged=source.format == "xlsx")
    columns = _find_columns(table.header, source.name, options)
    for number, row in enumerate(table.rows, 1):
        if row.problem:
            yield Entry.broken(source, row.problem, row.progress)
            continue
        values = dict(zip(table.header, row.cells, strict=True))
        arguments = (values, columns, number, f"line {row.line}", row.repaired)
        size = len(values[columns.text]) + sum(map(len, row.cells)) // 10
        yield Entry(source, _parse_row, arguments, size, row.progress)


def split_parquet(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    from spacy_admul.records import parquet

    header, n_rows, rows = parquet.read_rows(stream, source.name)
    columns = _find_columns(header, source.name, options)
    for number, values in enumerate(rows, 1):
        size = len(str(values[columns.text])) + len(str(values)) // 10
        arguments = (values, columns, number, f"row {number}")
        yield Entry(source, _parse_row, arguments, size, number / n_rows)


def split_json_lines(stream: IO[bytes], source: Source, options: ReadOptions) -> Iterator[Entry]:
    number = n_read = 0
    for line_number, line in enumerate(options.decoding.lines(stream, source.name), 1):
        n_read += len(line)
        if line.strip():
            number += 1
            arguments = (line, options, number, line_number)
            yield Entry(source, _parse_json_line, arguments, len(line), source.share(n_read))


def _parse_json_line(
    source: Source, line: str, options: ReadOptions, number: int, line_number: int
) -> Text:
    place = f"{source.name}, line {line_number}"
    mended = options.decoding.mend(line, source.name, line_number)
    try:
        values = json.loads(mended)
    except RecursionError:
        raise too_deep(place) from None
    except ValueError as error:
        cause = getattr(error, "msg", error)
        raise AdmulError(f"{place}: not valid JSON ({cause}). Each line is one object.") from None
    if not isinstance(values, dict):
        raise AdmulError(f'{place}: each line is one JSON object, such as {{"text": "…"}}.')
    try:
        columns = _columns_of_keys(tuple(values), options)
    except AdmulError as error:
        raise AdmulError(f"{place}{error}") from None
    return _parse_row(source, values, columns, number, f"line {line_number}", BAD_BYTE in line)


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
    return _Columns(header[text], None if identifier is None else header[identifier])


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
        raise AdmulError(f"{place}: {columns.text!r} should hold a string, not {kind}.")
    text = as_text(plain_value(values[columns.text], place))
    limits.check_row_size(len(text), place)
    identifier = "" if columns.id is None else as_text(plain_value(values[columns.id], place))
    meta = plain_value({key: value for key, value in values.items() if key not in columns}, place)
    return Text(identifier if identifier.strip() else source.row_id(number), text, meta, repaired)
