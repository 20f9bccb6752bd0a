"""Labelled tables: a sentence and a target a row, a sentence with `M_` marks, or a token a row."""

import re
import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from spacy_admul.coding.further_codes import CODED_OUTPUTS, Value, completed
from spacy_admul.coding.labels import majority, note_ties, parse_label, whole_number
from spacy_admul.corpora.user.marked import parse_marked
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.decoding import Decoding
from spacy_admul.tables.header import has_name
from spacy_admul.tables.table import find_column, peek_header, read_table

_USUAL_NAMES = {
    "sentence": ("sentence", "text", "sentence_txt"),
    "marked": ("labeled_sentence", "labelled_sentence"),
    "label": ("label", "tag", "is_metaphor", "metaphorical"),
    "index": ("target_idx", "target_index", "verb_idx", "word_idx", "w_index"),
    "span": ("span", "span1"),
    "target": ("target", "word", "token", "verb"),
    "document": ("doc", "doc_id", "document", "text_id", "txt_id", "text_idx"),
    "sentence id": ("sentence_id", "sentence_idx", "sen_ix"),
    **{output.column: (output.column,) for output in CODED_OUTPUTS},
}
_ALL_NAMES = [name for names in _USUAL_NAMES.values() for name in names]
_SPAN = re.compile(r"[\[(]?\s*(\d+)\s*[,;:\s]\s*(\d+)\s*[\])]?")
_PUNCTUATION = string.punctuation + "‘’“”«»¿¡…—–"


@dataclass
class _Row:
    place: str
    cells: dict[str, str]
    """By role, for the roles that the table has a column for."""
    meta: dict[str, str]
    said: dict[str, Value] = field(default_factory=dict)
    """The row's value for each output that the table gives."""

    @property
    def label(self) -> int | None:
        return parse_label(self.cells["label"], self.place)

    def sentence_key(self) -> tuple[str | None, ...]:
        words = self.cells.get("sentence", "").split()
        return self.cells.get("document"), self.cells.get("sentence id"), *words


def has_table_header(path: Path, decoding: Decoding) -> bool:
    """One name isn't enough: the first token of BIO columns may be "text"."""
    header = peek_header(path, _ALL_NAMES, decoding, None)
    roles = {role for role, names in _USUAL_NAMES.items() if has_name(header, names)}
    return roles >= {"sentence id", "target", "label"} or roles > {"sentence"}


def read_labelled_table(path: Path, decoding: Decoding, sheet: str | None) -> list[Sentence]:
    rows = _read_rows(path, decoding, sheet)
    _read_outputs(rows)
    if rows and "label" in rows[0].cells:
        unlabelled = [row for row in rows if row.label is None]
        _note_rows(unlabelled, "left out for having no label")
        return _merge_targets(rows) if "sentence" in rows[0].cells else _join_tokens(rows)
    sentences = list(map(_marked_sentence, rows))
    if not any(1 in sentence.labels for sentence in sentences):
        raise AdmulError(f"{path} has neither a 'label' column nor M_ marks in its sentences.")
    return sentences


def _note_rows(rows: Sequence[_Row], reason: str) -> None:
    for row in rows[:1]:
        note("row", reason, row.place, len(rows))


def _read_outputs(rows: Sequence[_Row]) -> None:
    for output in CODED_OUTPUTS:
        values = [output.parse(row.cells.get(output.column, ""), row.place) for row in rows]
        # A column that nobody filled in doesn't say that no word is vivid.
        if any(value is not None for value in values):
            for row, value in zip(rows, values, strict=True):
                row.said[output.name] = value


def _marked_sentence(row: _Row) -> Sentence:
    words, labels = parse_marked(row.cells.get("marked", row.cells["sentence"]))
    outputs = {name: [x if label else None for label in labels] for name, x in row.said.items()}
    return Sentence(words, labels, meta=row.meta, outputs=completed(labels, outputs))


def _sentence(words: list[str], votes: Sequence[Sequence[_Row]], rows: Sequence[_Row]) -> Sentence:
    """`votes` has, for each word, those of the sentence's `rows` that are about it."""
    label_votes = [[row.label for row in about] for about in votes]
    note_ties(label_votes)
    labels = list(map(majority, label_votes))
    outputs = {
        name: [majority(row.said[name] for row in about) for about in votes]
        for name in rows[0].said
    }
    return Sentence(words, labels, meta=_shared_meta(rows), outputs=completed(labels, outputs))


def _read_rows(path: Path, decoding: Decoding, sheet: str | None) -> list[_Row]:
    table = read_table(path, _ALL_NAMES, decoding=decoding, sheet=sheet)
    found = {
        role: find_column(table.header, names, name=str(path), role=role, required=False)
        for role, names in _USUAL_NAMES.items()
    }
    columns = {role: i for role, i in found.items() if i is not None}
    if "sentence" not in columns and not columns.keys() >= {"sentence id", "target", "label"}:
        raise AdmulError(
            f"{path} needs a column 'sentence', or else 'sentence_id', 'word' and 'label'. "
            f"Its columns are {', '.join(map(repr, table.header))}."
        )
    if "label" in columns and columns.keys().isdisjoint({"index", "span", "target"}):
        raise AdmulError(
            f"{path} doesn't say which word each label is for. Add a column 'target' (the word), "
            "'target_idx' (its place, from 0) or 'span'."
        )
    not_meta = {found[role] for role in ("sentence", "marked", "label", "index", "span")}
    kept = {name: i for i, name in enumerate(table.header) if i not in not_meta}
    if "document" in columns:
        kept["doc"] = columns["document"]
    return [
        _Row(
            f"{path}, line {row.line}",
            {role: row.cells[i].strip() for role, i in columns.items()},
            {name: row.cells[i] for name, i in kept.items()},
        )
        for row in table.rows
    ]


def _join_tokens(rows: Sequence[_Row]) -> list[Sentence]:
    _note_rows([row for row in rows if not row.cells["target"]], "left out for having no word")
    sentences = []
    for _, run in groupby((row for row in rows if row.cells["target"]), _Row.sentence_key):
        tokens = list(run)
        words = [row.cells["target"] for row in tokens]
        sentences.append(_sentence(words, [[row] for row in tokens], tokens))
    return sentences


def _merge_targets(rows: Sequence[_Row]) -> list[Sentence]:
    _check_counted_from_zero(rows)
    by_sentence = defaultdict(list)
    for row in rows:
        if row.label is not None:
            by_sentence[row.sentence_key()].append(row)
    sentences = []
    for targets in by_sentence.values():
        words = targets[0].cells["sentence"].split()
        votes: list[list[_Row]] = [[] for _ in words]
        for row in targets:
            for i in _target(row, words):
                votes[i].append(row)
        sentences.append(_sentence(words, votes, targets))
    return sentences


def _shared_meta(rows: Sequence[_Row]) -> dict[str, str]:
    """A column such as "verb" describes a row, and may differ within a sentence."""
    first = rows[0].meta
    return {name: first[name] for name in first if all(r.meta[name] == first[name] for r in rows)}


def _target(row: _Row, words: Sequence[str]) -> range:
    cell = row.cells.get("index") or row.cells.get("span")
    if not cell:
        return _find_target(row, words)
    if "index" in row.cells and (index := whole_number(cell)) is not None:
        start, end = index, index + 1
    elif span := _SPAN.fullmatch(cell):
        start, end = int(span[1]), int(span[2])
    else:
        raise AdmulError(f"{row.place}: {cell!r} isn't an index like 3 or a span like [3, 5].")
    if not start < end <= len(words):
        raise AdmulError(
            f"{row.place}: {cell} is no place among the sentence's {len(words)} tokens. They are "
            "counted from 0, and a span leaves out its end."
        )
    return range(start, end)


def _find_target(row: _Row, words: Sequence[str]) -> range:
    target = row.cells.get("target", "")
    wanted, bare = _bare(target.split()), _bare(words)
    starts = [i for i in range(len(bare)) if wanted and bare[i : i + len(wanted)] == wanted]
    if len(starts) != 1:
        raise AdmulError(
            f"{row.place}: the target {target!r} is in its sentence {len(starts)} times. Give its "
            "place, counted from 0, in a column 'target_idx'."
        )
    return range(starts[0], starts[0] + len(wanted))


def _bare(words: Sequence[str]) -> list[str]:
    return [word.strip(_PUNCTUATION).casefold() for word in words]


def _check_counted_from_zero(rows: Sequence[_Row]) -> None:
    """Indexes that count from 1 would put every label on the next word, unnoticed."""
    n_at_index = n_before = 0
    for row in rows:
        at, target = whole_number(row.cells.get("index", "")), row.cells.get("target", "")
        if at is not None and target:
            # The target may be a lemma, so compare how the words begin.
            stems = [word[:3] for word in _bare(row.cells["sentence"].split())]
            stem = _bare([target])[0][:3]
            n_at_index += stem in stems[at : at + 1]
            n_before += stem in stems[at - 1 : at]
    if n_before > n_at_index:
        raise AdmulError(
            f"{rows[0].place} and below: the indexes count from 1, as most targets stand just "
            "before theirs. Count from 0."
        )
