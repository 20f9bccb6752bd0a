"""Columns for texts that have none: from a table of them, or from the files' paths."""

import re
import string
import unicodedata
from pathlib import Path, PurePosixPath

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.decoding import Decoding
from spacy_admul.files.plain_values import valid_text
from spacy_admul.reading.entries import Source, Text
from spacy_admul.reading.rows import ID_NAMES
from spacy_admul.tables.table import distinct, find_column, read_table

_KEY_NAMES = (*ID_NAMES, "file", "filename", "file_name", "path", "document", "doc")
_PATTERN_HELP = "Name each part in braces, as in '{speaker}_{year}'; {year:d} takes only digits."


def add_columns(text: Text, columns: dict[str, str]) -> None:
    names = distinct([*text.meta, *columns])
    text.meta = dict(zip(names, [*text.meta.values(), *columns.values()], strict=True))


class MetaTable:
    """The table of `--meta`, by id."""

    def __init__(self, path: Path, id_column: str | None, decoding: Decoding) -> None:
        table = read_table(path, [id_column] if id_column else _KEY_NAMES, decoding=decoding)
        at = find_column(
            table.header,
            _KEY_NAMES,
            name=str(path),
            role="id",
            chosen=id_column,
            option="--meta-id-column",
        )
        assert at is not None
        key_name = table.header[at]
        self.blank = {name: "" for name in table.header if name != key_name}
        self._rows: dict[str, dict[str, str]] = {}
        for row in table.rows:
            columns = dict(zip(table.header, row.cells, strict=True))
            key = _key(columns.pop(key_name))
            if not key:
                note("row", "of --meta left out for having no id", f"{path}, line {row.line}")
            elif self._rows.setdefault(key, columns) != columns:
                raise AdmulError(f"{path}, line {row.line}: an earlier row has the id {key!r} too.")

    def find(self, text: Text, source: Source) -> dict[str, str] | None:
        """A whole file is also found without its extension, its folders, or both."""
        keys = [text.id]
        if text.id == source.id:
            path = PurePosixPath(text.id.removesuffix(".gz"))
            keys += [
                PurePosixPath(text.id).name,
                str(path),
                str(path.with_suffix("")),
                path.name,
                path.stem,
            ]
        return next((self._rows[key] for key in map(_key, keys) if key in self._rows), None)


def _key(identifier: str) -> str:
    # A Mac may store the "é" of a file's name as two characters, where a table has one.
    return unicodedata.normalize("NFC", identifier).strip().replace("\\", "/")


class NamePattern:
    """The pattern of `--name-pattern`, which is matched against the end of each file's path."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        try:
            parts = list(string.Formatter().parse(unicodedata.normalize("NFC", pattern)))
        except ValueError as error:
            raise AdmulError(f"--name-pattern: {error}. {_PATTERN_HELP}") from None
        self._names = [name for _, name, _, _ in parts if name is not None]
        if not any(self._names) or any(kind not in (None, "", "d") for _, _, kind, _ in parts):
            raise AdmulError(f"--name-pattern {pattern!r} can't be read. {_PATTERN_HELP}")
        self._readings = [
            re.compile(
                "".join(
                    re.escape(literal)
                    + ("" if name is None else "([0-9]+)" if kind else f"([^/]{repeat})")
                    for literal, name, kind, _ in parts
                )
            )
            for repeat in ("+?", "+")
        ]

    def read(self, source: Source) -> dict[str, str]:
        if source.unpacked_path is None:
            raise AdmulError("--name-pattern reads the paths of files, and this input has none.")
        path = source.unpacked_path.absolute()
        if not self.pattern.endswith(path.suffix):
            path = path.with_suffix("")
        tail = valid_text("/".join(path.parts[-1 - self.pattern.count("/") :]))
        tail = unicodedata.normalize("NFC", tail)
        shortest, longest = (reading.fullmatch(tail) for reading in self._readings)
        if not (shortest and longest):
            raise AdmulError(f"{source.name} doesn't fit --name-pattern {self.pattern!r}.")
        if shortest.groups() != longest.groups():
            raise AdmulError(
                f"{source.name} fits --name-pattern {self.pattern!r} in more than one way: "
                f"{shortest.groups()} or {longest.groups()}. Mark a number with :d, as in "
                "{year:d}, or use --meta."
            )
        return {name: x for name, x in zip(self._names, shortest.groups(), strict=True) if name}
