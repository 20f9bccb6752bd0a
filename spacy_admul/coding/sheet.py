"""The coding sheet: one word a row, and a label column for each coder.

Every row holds its whole sentence, so coders can sort, filter and delete rows.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spacy_admul.coding.labels import majority, parse_label, whole_number
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.decoding import UTF8, Decoding
from spacy_admul.files.values import as_text
from spacy_admul.tables.header import column_key
from spacy_admul.tables.table import TABLE_SUFFIXES, Table, distinct, find_column, read_table
from spacy_admul.tables.writing import CellValue, unguard, write_table

logger = logging.getLogger(__name__)

_OWN_COLUMNS = ("sentence_no", "word_no", "word", "context", "id")
_LABEL_COLUMN = re.compile(r"(?:label|coder)(?:[_\d].*)?")


@dataclass
class CodedSentence:
    words: list[str]
    meta: dict[str, str]
    codes: dict[str, list[int | None]] = field(default_factory=dict)
    """The labels of each coder who has labelled a word of it."""

    def to_sentence(self) -> Sentence:
        labels = [majority(votes) for votes in zip(*self.codes.values(), strict=True)]
        return Sentence(self.words, labels, meta=self.meta)


def write_sheet(
    sentences: Sequence[Sentence], path: Path, coders: Sequence[str] = (), prefill: bool = False
) -> None:
    """Write what `draw_sentences` gave. Nothing shows the model's answer unless `prefill`."""
    label_columns = distinct(f"label_{coder}" for coder in coders) or ["label"]
    others = list(dict.fromkeys(name for sentence in sentences for name in sentence.meta["meta"]))
    header = ["sentence_no", "word_no", "word", *label_columns, "context", "id"]
    header = distinct([*header, *(f"meta_{name}" if _clashes(name) else name for name in others)])

    def rows() -> Iterator[list[CellValue]]:
        for number, sentence in enumerate(sentences, 1):
            shared: list[CellValue] = [" ".join(sentence.words), sentence.meta["id"]]
            shared += [as_text(sentence.meta["meta"].get(name)) for name in others]
            for i, label in enumerate(sentence.labels):
                if label is not None:
                    labels = [label if prefill else None] * len(label_columns)
                    yield [number, i + 1, sentence.words[i], *labels, *shared]

    write_table(path, header, rows())


def is_sheet(path: Path) -> bool:
    """Whether the file is a table with the columns that only a coding sheet has."""
    if not path.is_file() or path.suffix.lower() not in TABLE_SUFFIXES:
        return False
    try:
        header = _open(path, Decoding(replace=True)).header
    except AdmulError:
        return False
    return {"sentence_no", "word_no"} <= set(map(column_key, header))


def read_sheets(paths: Sequence[Path], decoding: Decoding = UTF8) -> list[CodedSentence]:
    """The sentences that have labels, with the copies of one sample merged.

    Each label column of each file is a coder. `meta["doc"]` is the id of the sentence's text.
    """
    sentences: dict[tuple[int, str], CodedSentence] = {}
    for path in paths:
        _read_into(sentences, path, decoding, name_file=len(paths) > 1)
    return [sentence for _, sentence in sorted(sentences.items()) if sentence.codes]


def read_contexts(path: Path) -> set[str]:
    """The sentences of a sheet, coded or not."""
    table = _open(path, UTF8)
    column = _own_columns(table, path)[_OWN_COLUMNS.index("context")]
    return {row.cells[column].strip() for row in table.rows}


def _open(path: Path, decoding: Decoding) -> Table:
    table = read_table(path, _OWN_COLUMNS, decoding=decoding)
    if path.suffix.lower() != ".xlsx":
        table.rows = (row._replace(cells=list(map(unguard, row.cells))) for row in table.rows)
    return table


def _own_columns(table: Table, path: Path) -> list[int]:
    found = (find_column(table.header, [name], name=str(path), role=name) for name in _OWN_COLUMNS)
    return [column for column in found if column is not None]


def _clashes(name: str) -> bool:
    key = column_key(name)
    return key in (*_OWN_COLUMNS, "doc") or bool(_LABEL_COLUMN.fullmatch(key))


def _read_into(
    sentences: dict[tuple[int, str], CodedSentence], path: Path, decoding: Decoding, name_file: bool
) -> None:
    table = _open(path, decoding)
    own = _own_columns(table, path)
    columns = {i: c for i, c in enumerate(table.header) if _LABEL_COLUMN.fullmatch(column_key(c))}
    coders = {i: f"{path}: {column}" if name_file else column for i, column in columns.items()}
    others = {i: c for i, c in enumerate(table.header) if i not in own and i not in columns}
    used: dict[str, set[int]] = {}
    for row in table.rows:
        place, cells = f"{path}, line {row.line}", row.cells
        *numbers, word, context, doc_id = (cells[i].strip() for i in own)
        number, position = map(whole_number, numbers)
        if number is None or position is None:
            raise AdmulError(f"{place}: sentence_no and word_no should be whole numbers.")
        key = (number, " ".join(context.split()))
        if key not in sentences:
            meta = {"doc": doc_id, **{name: cells[i] for i, name in others.items()}}
            sentences[key] = CodedSentence(context.split(), meta)
        sentence = sentences[key]
        index = _word_index(sentence.words, position, word, place)
        for i, coder in coders.items():
            label = parse_label(cells[i], f"{place}, column {columns[i]!r}")
            if label is None:
                continue
            codes = sentence.codes.setdefault(coder, [None] * len(sentence.words))
            if codes[index] not in (None, label):
                raise AdmulError(
                    f"{place}: an earlier row gives {word!r} another label. Give each coder a "
                    "column or a file of their own."
                )
            codes[index] = label
            used.setdefault(columns[i], set()).add(label)
    _check_filled(path, used)


def _word_index(words: list[str], position: int, word: str, place: str) -> int:
    if 1 <= position <= len(words):
        expected = words[position - 1]
        # Spreadsheet programs rewrite cells such as "1/2" and "007", so check only letters.
        if not expected.isalpha() or expected.casefold() == word.casefold():
            return position - 1
    raise AdmulError(
        f"{place}: {word!r} isn't word {position} of its context. Change only the label columns, "
        "and sort whole rows."
    )


def _check_filled(path: Path, used: dict[str, set[int]]) -> None:
    if not used:
        raise AdmulError(
            f"{path} has no labels yet. In a column named label or label_NAME, write 1 for a "
            "metaphor and 0 for a literal word."
        )
    for column, labels in used.items():
        if 0 not in labels:
            logger.warning(
                f"{path}: column {column!r} has no 0. A blank means unlabelled, not literal."
            )
