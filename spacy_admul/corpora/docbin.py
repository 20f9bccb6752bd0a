"""Labelled sentences as DocBins, one Doc for each."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.problems import reading_as
from spacy_admul.files.staging import finished_files, staged
from spacy_admul.reading.stored_docs import remember_msgpack_plugins


def write_docbin(sentences: Iterable[Sentence], path: Path) -> None:
    remember_msgpack_plugins()
    vocab = Vocab()
    docs = (sentence.to_doc(vocab) for sentence in sentences)
    data = DocBin(["ORTH", "POS"], store_user_data=True, docs=docs).to_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    with staged(path) as draft:
        draft.write_bytes(data)


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """The Docs of a DocBin, or of all those in a folder."""
    remember_msgpack_plugins()
    files = finished_files(path, ".spacy") if path.is_dir() else [path]
    with reading_as("a DocBin", str(path)):
        return [doc for file in files for doc in DocBin().from_disk(file).get_docs(vocab)]


def read_docbin(path: Path) -> list[Sentence]:
    sentences = []
    for doc in read_docs(path, Vocab()):
        sentence = Sentence.from_doc(doc)
        if sentence is None:
            raise AdmulError(f"{path} has a Doc with no gold labels: {doc.text[:60]!r}")
        sentences.append(sentence)
    return sentences
