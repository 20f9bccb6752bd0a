"""Users' own labelled data, in whichever of the formats that we read."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_admul.coding.labels import note_ties
from spacy_admul.coding.sheet import is_sheet, read_sheets
from spacy_admul.corpora.docbin import read_docs
from spacy_admul.corpora.user.bio import looks_like_bio, read_bio
from spacy_admul.corpora.user.labelled_tables import has_table_header, read_labelled_table
from spacy_admul.corpora.user.marked import parse_marked
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.decoding import BAD_BYTE, UTF8, Decoding
from spacy_admul.files.folders import leave_out, walk
from spacy_admul.files.problems import reading_as
from spacy_admul.tables.table import TABLE_SUFFIXES

logger = logging.getLogger(__name__)

_BIO_SUFFIXES = (".bio", ".iob", ".conll")
_SUFFIXES = (*TABLE_SUFFIXES, ".txt", *_BIO_SUFFIXES, ".spacy")
_NOTES = ("readme", "license", "licence")
_SPANS_KEY = "metaphors"


def read_labelled(
    *paths: Path, decoding: Decoding = UTF8, sheet: str | None = None
) -> list[Sentence]:
    """The sentences that have a label, from files and folders.

    Pass all paths in one call: coders' copies of one sheet then merge instead of repeating. Where
    labels disagree the majority holds, and a tie leaves the word unlabelled.
    `meta["doc"]` is the document's id, where the format has one.
    """
    files = labelled_files(paths)
    sheets = [file for file in files if is_sheet(file, decoding, sheet)]
    sentences = []
    for coded in read_sheets(sheets, decoding, sheet):
        sentences.append(coded.to_sentence())
        note_ties(zip(*coded.codes.values(), strict=True))
    marked_texts = {}
    for file in (file for file in files if file not in sheets):
        suffix = file.suffix.lower()
        if suffix == ".spacy":
            sentences += _read_docs(file)
            continue
        # A TSV file is BIO columns only if it has no header that makes it a table.
        is_table = suffix in (".csv", ".xlsx") or has_table_header(file, decoding)
        lines = [] if is_table else _read_lines(file, decoding)
        if suffix in _BIO_SUFFIXES or looks_like_bio(lines):
            sentences += read_bio(lines, str(file))
        elif suffix in TABLE_SUFFIXES:
            sentences += read_labelled_table(file, decoding, sheet)
        else:
            marked_texts[file] = lines
    sentences += _read_marked(marked_texts)
    labelled = [s for s in sentences if any(label is not None for label in s.labels)]
    n_unlabelled = sum(bool(s.words) for s in sentences) - len(labelled)
    note("sentence", "left out for having no label", count=n_unlabelled)
    if not labelled:
        raise AdmulError(f"There are no labelled words in {', '.join(map(str, paths))}.")
    return labelled


def labelled_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those below the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise AdmulError(f"There is no file or folder {path}.")
        found = list(_data_files_below(path)) if path.is_dir() else [path]
        if not found or found[0].suffix.lower() not in _SUFFIXES:
            raise AdmulError(f"{path}: labelled files end in {', '.join(_SUFFIXES)}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _data_files_below(folder: Path) -> Iterator[Path]:
    for file in walk(folder):
        if any(part.lower().startswith(_NOTES) for part in file.relative_to(folder).parts):
            leave_out(file, "as a data set's notes")
        elif file.suffix.lower() not in _SUFFIXES:
            leave_out(file)
        else:
            yield file


def _read_lines(path: Path, decoding: Decoding) -> list[str]:
    with path.open("rb") as stream:
        lines = list(decoding.lines(stream, str(path)))
    text = decoding.mend("".join(lines), str(path))
    note("row", "with bad bytes replaced", str(path), sum(BAD_BYTE in line for line in lines))
    return text.split("\n")


def _read_marked(texts: dict[Path, list[str]]) -> list[Sentence]:
    """Each file is a document, unless it is the only one."""
    sentences, unmarked = [], []
    for path, lines in texts.items():
        meta = {"doc": str(path)} if len(texts) > 1 else {}
        found = [Sentence(*parse_marked(line), meta=dict(meta)) for line in lines]
        if not any(1 in sentence.labels for sentence in found):
            unmarked.append(str(path))
        sentences += found
    if unmarked and len(unmarked) == len(texts):
        raise AdmulError(f"{unmarked[0]} has neither M_ marks nor a column of BIO tags.")
    if unmarked:
        logger.warning(f"No M_ marks, so every word counts as literal, in {', '.join(unmarked)}.")
    return sentences


def _read_docs(path: Path) -> Iterator[Sentence]:
    docs = read_docs(path, Vocab())
    with reading_as("a DocBin", str(path)):
        gold = list(map(Sentence.from_doc, docs))
    for number, (doc, sentence) in enumerate(zip(docs, gold, strict=True), 1):
        if sentence is not None and sentence.task == "metaphor":
            yield sentence
        elif _SPANS_KEY in doc.spans:
            yield from _sentences_of(doc, str(doc.user_data.get("id", f"{path}:{number}")))
        else:
            raise AdmulError(
                f"{path}: Doc {number} has no labels. Put its metaphors in "
                f"doc.spans[{_SPANS_KEY!r}], as an empty list if it has none."
            )


def _sentences_of(doc: Doc, doc_id: str) -> Iterator[Sentence]:
    marked = {token.i for span in doc.spans[_SPANS_KEY] for token in span}
    has_pos = doc.has_annotation("POS")
    for start, end in sentence_bounds(doc):
        tokens = [token for token in doc[start:end] if token.text.strip()]
        yield Sentence(
            [token.text for token in tokens],
            [int(token.i in marked) for token in tokens],
            pos=[token.pos_ for token in tokens] if has_pos else None,
            meta={"doc": doc_id},
        )
