"""A table of `word`, a label such as `domain`, and optionally `pos`."""

import unicodedata
from pathlib import Path

from spacy_admul.errors import AdmulError
from spacy_admul.files.decoding import UTF8, Decoding
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.tables.table import find_column, read_table
from spacy_admul.word_classes import CONTENT_CLASSES

_WORD_NAMES, _CLASS_NAMES = ("word", "lemma"), ("pos", "word_class")
_CLASSES = {name: name for name in ("", *CONTENT_CLASSES)} | {
    "ADJECTIVE": "ADJ",
    "ADVERB": "ADV",
    "N": "NOUN",
    "V": "VERB",
}


def read_word_labels(
    path: Path, column: str = "domain", *, decoding: Decoding = UTF8, several: bool = False
) -> WordLabels:
    """Labels are put in capitals. With `several`, a space separates a word's labels."""
    if not path.is_file():
        raise AdmulError(f"There is no table {path}. It needs the columns 'word' and {column!r}.")
    label_names = (column, f"metaphor_{column}", f"source_{column}")
    table = read_table(path, (*_WORD_NAMES, *label_names, *_CLASS_NAMES), decoding=decoding)
    columns = [
        find_column(table.header, names, name=str(path), role=names[0], required=required)
        for names, required in ((_WORD_NAMES, True), (label_names, True), (_CLASS_NAMES, False))
    ]
    entries: dict[str, dict[str, list[str]]] = {}
    for row in table.rows:
        place = f"{path}, row {row.line}"
        word, label, pos = (
            "" if i is None else unicodedata.normalize("NFC", " ".join(row.cells[i].split()))
            for i in columns
        )
        if not word or not label:
            raise AdmulError(f"{place}: the {column if word else 'word'} is missing.")
        if " " in word or word.endswith("*"):
            raise AdmulError(f"{place}: {word!r} isn't one word. Give each lemma a row.")
        if pos.upper() not in _CLASSES:
            raise AdmulError(
                f"{place}: pos is one of {', '.join(sorted(CONTENT_CLASSES))}, or blank for any, "
                f"not {pos!r}."
            )
        labels = label.upper().split() if several else [label.upper()]
        earlier = entries.setdefault(word.lower(), {}).setdefault(_CLASSES[pos.upper()], labels)
        if earlier != labels:
            raise AdmulError(
                f"{place}: {word!r} is {' '.join(labels)} here, and {' '.join(earlier)} in an "
                "earlier row. Keep one, or tell them apart in a column 'pos'."
            )
    if not entries:
        raise AdmulError(f"{path} has no words below its header.")
    return WordLabels(entries)
