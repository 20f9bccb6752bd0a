"""The coding sheet: one word a row, and columns for each coder.

Every row holds its whole sentence, so coders can sort, filter and delete rows.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spacy_admul.coding import columns
from spacy_admul.coding.columns import CHECKED, LABEL, OWN_COLUMNS, Coder
from spacy_admul.coding.further_codes import CODED_OUTPUTS, CodedOutput, Outputs, Value, completed
from spacy_admul.coding.labels import majority, parse_label, whole_number
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.decoding import UTF8, Decoding
from spacy_admul.files.plain_values import as_text
from spacy_admul.tables.header import Row, column_key
from spacy_admul.tables.table import Table, distinct, peek_header, read_table
from spacy_admul.tables.writing import CellValue, unguard, write_table

logger = logging.getLogger(__name__)

_NOT_CONFIRMED = ("", "0", "0.0", "no", "n", "false", "?", "_", "-", "na", "n/a", "☐")


@dataclass
class CodedSentence:
    words: list[str]
    meta: dict[str, str]
    codes: dict[str, list[int | None]] = field(default_factory=dict)
    """The labels of each coder who has labelled a word of it."""
    outputs: dict[str, Outputs] = field(default_factory=dict)
    """What else each of those coders has said."""

    def to_sentence(self) -> Sentence:
        labels = [majority(votes) for votes in zip(*self.codes.values(), strict=True)]
        outputs: Outputs = {}
        for output in CODED_OUTPUTS:
            if coded := [x[output.name] for x in self.outputs.values() if output.name in x]:
                outputs[output.name] = [majority(votes) for votes in zip(*coded, strict=True)]
        return Sentence(self.words, labels, meta=self.meta, outputs=completed(labels, outputs))


def write_sheet(
    sentences: Sequence[Sentence],
    path: Path,
    coders: Sequence[str] = (),
    prefill: bool = False,
    outputs: Sequence[CodedOutput] = (),
) -> None:
    """Write what `draw_sentences` gave. Nothing shows the model's answer unless `prefill`."""
    stems = [LABEL, *(output.column for output in outputs), *[CHECKED] * prefill]
    endings = distinct(f"_{coder}" for coder in coders) or [""]
    others = list(dict.fromkeys(name for sentence in sentences for name in sentence.meta["meta"]))
    header = ["sentence_no", "word_no", "word", *(stem + x for x in endings for stem in stems)]
    header += ["context", "id", *(f"meta_{x}" if columns.clashes(x) else x for x in others)]

    def rows() -> Iterator[list[CellValue]]:
        for number, sentence in enumerate(sentences, 1):
            shared: list[CellValue] = [" ".join(sentence.words), sentence.meta["id"]]
            shared += [as_text(sentence.meta["meta"].get(name)) for name in others]
            for i, label in enumerate(sentence.labels):
                if label is None:
                    continue
                codes: list[CellValue] = [None] * len(stems)
                if prefill:
                    codes[:-1] = [label, *(sentence.outputs[x.name][i] for x in outputs)]
                yield [number, i + 1, sentence.words[i], *codes * len(endings), *shared]

    write_table(path, distinct(header), rows())


def is_sheet(path: Path, decoding: Decoding = UTF8, sheet: str | None = None) -> bool:
    """Whether the file is a table with the columns that only a coding sheet has."""
    header = peek_header(path, OWN_COLUMNS, decoding, sheet)
    return {"sentence_no", "word_no"} <= set(map(column_key, header))


def read_sheets(
    paths: Sequence[Path], decoding: Decoding = UTF8, sheet: str | None = None
) -> list[CodedSentence]:
    """The sentences that have labels, with the copies of one sample merged.

    Each label column of each file is a coder. `meta["doc"]` is the id of the sentence's text.
    """
    sentences: dict[tuple[int, str], CodedSentence] = {}
    for path in paths:
        _read_into(sentences, _open(path, decoding, sheet), path, name_file=len(paths) > 1)
    return [sentence for _, sentence in sorted(sentences.items()) if sentence.codes]


def read_contexts(path: Path, decoding: Decoding = UTF8, sheet: str | None = None) -> set[str]:
    """The sentences of a sheet, coded or not."""
    table = _open(path, decoding, sheet)
    column = columns.own_columns(table.header, path)[OWN_COLUMNS.index("context")]
    return {row.cells[column].strip() for row in table.rows}


def _open(path: Path, decoding: Decoding, sheet: str | None) -> Table:
    table = read_table(path, OWN_COLUMNS, decoding=decoding, sheet=sheet)
    if path.suffix.lower() != ".xlsx":
        table.rows = (row._replace(cells=list(map(unguard, row.cells))) for row in table.rows)
    return table


def _read_into(
    sentences: dict[tuple[int, str], CodedSentence], table: Table, path: Path, name_file: bool
) -> None:
    rows = list(table.rows)
    own = columns.own_columns(table.header, path)
    coders = columns.find_coders(table.header, rows, path)
    taken = {*own, *(i for coder in coders for i in (coder.label, *coder.others.values()))}
    others = {i: name for i, name in enumerate(table.header) if i not in taken}
    words = []
    for row in rows:
        place = f"{path}, line {row.line}"
        *numbers, word, context, doc_id = (row.cells[i].strip() for i in own)
        number, position = map(whole_number, numbers)
        if number is None or position is None:
            raise AdmulError(f"{place}: sentence_no and word_no should be whole numbers.")
        key = (number, " ".join(context.split()))
        if key not in sentences:
            meta = {"doc": doc_id, **{name: row.cells[i] for i, name in others.items()}}
            sentences[key] = CodedSentence(context.split(), meta)
        words.append(
            _Word(row, sentences[key], _index(sentences[key].words, position, word, place))
        )
    n_labels = sum(_read_coder(coder, words, path, name_file) for coder in coders)
    if not n_labels and any(CHECKED in coder.others for coder in coders):
        raise AdmulError(
            f"{path} is prefilled, and no row is confirmed, so its labels are only the model's. "
            f"Write x in the column {CHECKED} on each row that you have checked."
        )
    if not n_labels:
        raise AdmulError(
            f"{path} has no labels yet. In a column named label or label_NAME, write 1 for a "
            "metaphor and 0 for a literal word."
        )


@dataclass
class _Word:
    row: Row
    sentence: CodedSentence
    index: int


def _index(words: list[str], position: int, word: str, place: str) -> int:
    if 1 <= position <= len(words):
        expected = words[position - 1]
        # Spreadsheet programs rewrite cells such as "1/2" and "007", so check only letters.
        if not expected.isalpha() or expected.casefold() == word.casefold():
            return position - 1
    raise AdmulError(
        f"{place}: {word!r} isn't word {position} of its context. Change only the label columns, "
        "and sort whole rows."
    )


def _read_coder(coder: Coder, words: list[_Word], path: Path, name_file: bool) -> int:
    """Add the coder's codes to the sentences, and return the number of labels."""
    name = f"{path}: {coder.title}" if name_file else coder.title
    column = f"{path}, column {coder.title!r}"
    if (checked := coder.others.get(CHECKED)) is not None:
        n_rows = len(words)
        words = [w for w in words if w.row.cells[checked].strip().casefold() not in _NOT_CONFIRMED]
        note("prefilled row", f"left out, unconfirmed in {CHECKED}", column, n_rows - len(words))
    # A column that nobody filled in doesn't say that no word is vivid.
    outputs = [
        (output, i)
        for output in CODED_OUTPUTS
        if (i := coder.others.get(output.column)) is not None
        and any(
            output.parse(w.row.cells[i], f"{path}, line {w.row.line}") is not None for w in words
        )
    ]
    counts: Counter[int | None] = Counter()
    for word in words:
        place, cells, sentence = f"{path}, line {word.row.line}", word.row.cells, word.sentence
        label = parse_label(cells[coder.label], f"{place}, column {coder.title!r}")
        counts[label] += 1
        if label is None:
            continue
        codes = sentence.codes.setdefault(name, [None] * len(sentence.words))
        if codes[word.index] not in (None, label):
            raise AdmulError(
                f"{place}: an earlier row gives {sentence.words[word.index]!r} another label. Give "
                "each coder a column or a file of their own."
            )
        codes[word.index] = label
        said: dict[str, list[Value]] = {x.name: [x.parse(cells[i], place)] for x, i in outputs}
        for output_name, (value,) in completed([label], said).items():
            values = sentence.outputs.setdefault(name, {})
            values.setdefault(output_name, [None] * len(codes))[word.index] = value
    note("row", "left out for having no label", column, counts[None])
    if counts[1] and not counts[0]:
        logger.warning(f"{column} has no 0. A blank means unlabelled, not literal.")
    return counts[0] + counts[1]
