"""Labelled sentences as DocBins, one Doc for each."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_admul.annotations import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.formats.docbin import remember_msgpack_plugins
from spacy_admul.formats.problems import reading_as


def write_docbin(sentences: Iterable[Sentence], path: Path) -> None:
    remember_msgpack_plugins()
    vocab = Vocab()
    docs = (sentence.to_doc(vocab) for sentence in sentences)
    data = DocBin(["ORTH", "POS"], store_user_data=True, docs=docs).to_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(data)
    partial.replace(path)


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """The Docs of a DocBin, or of all those in a folder."""
    remember_msgpack_plugins()
    files = sorted(path.glob("*.spacy")) if path.is_dir() else [path]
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
