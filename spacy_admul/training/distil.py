"""A teacher's answers as training targets for a student."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from spacy_admul.corpora.docbin import read_docbin, write_docbin
from spacy_admul.corpora.published.held_out import evaluation_text
from spacy_admul.corpora.published.unlabelled import (
    BASIC_SHARES,
    VARIED_SHARES,
    gather_text,
    read_gathered,
    write_gathered,
)
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.running import values_on
from spacy_admul.files.staging import finished_files
from spacy_admul.pipeline.detector import detector_of

_SHARD_SENTENCES = 4000
# The key of `meta` that names the weights which labelled a sentence.
_STAMP = "teacher"


def write_unlabelled(
    nltk_folder: Path, corpus: Path, output: Path, n_words: int, varied: bool
) -> None:
    """JSON Lines of sentences that overlap with no evaluation set and no WordNet example."""
    held_out, shares = (
        evaluation_text(nltk_folder, corpus),
        VARIED_SHARES if varied else BASIC_SHARES,
    )
    sentences = gather_text(nltk_folder, n_words, held_out, seed=0, shares=shares)
    write_gathered(sentences, output)


def label(nlp: Language, gold: Path, unlabelled: Path, output: Path) -> None:
    """Write `gold.spacy` and `text/N.spacy` with the answers of the teacher, `nlp`."""
    text = [
        Sentence(words, [None] * len(words), meta={"doc": source})
        for source, words in read_gathered(unlabelled)
    ]
    shards = {output / "gold.spacy": read_docbin(gold)} | {
        output / "text" / f"{start // _SHARD_SENTENCES:04}.spacy": text[start:][:_SHARD_SENTENCES]
        for start in range(0, len(text), _SHARD_SENTENCES)
    }
    # Left by a run on more text, they would be trained on with the rest.
    for path in finished_files(output / "text", ".spacy"):
        if path not in shards and path.stem.isdecimal() and _read_shard(path):
            path.unlink()
    write_taught(nlp, shards)


def write_taught(nlp: Language, shards: Mapping[Path, list[Sentence]]) -> None:
    """Finished shards of the same teacher and text are kept, so the work can span runs."""
    stamp, due = detector_of(nlp).describe()["weights_hash"], {}
    for path, sentences in shards.items():
        stored = _read_shard(path) if path.exists() else []
        if stored is None:
            raise AdmulError(f"{path} exists, and no teacher wrote it. Choose another folder.")
        wanted = [(s.words, s.labels, s.outputs, stamp) for s in sentences]
        if [(s.words, s.labels, s.outputs, s.meta[_STAMP]) for s in stored] != wanted:
            due[path] = sentences
    for path, sentences in tqdm(due.items(), "Labelling", unit="shard", disable=None):
        write_docbin(_with_teacher(nlp, sentences, stamp), path)


def _read_shard(path: Path) -> list[Sentence] | None:
    """None if the file is anything but a teacher's work."""
    try:
        sentences = read_docbin(path)
    except AdmulError:
        return None
    return sentences if sentences and all(_STAMP in s.meta for s in sentences) else None


def _with_teacher(nlp: Language, sentences: Sequence[Sentence], stamp: str) -> Iterator[Sentence]:
    detector, values = detector_of(nlp), values_on(nlp, sentences)
    columns = {}
    for output in detector.outputs:
        taught = values.teachable(output)
        answers = zip(detector.column(output, values, taught), taught, strict=True)
        columns[output.name] = [answer if is_taught else None for answer, is_taught in answers]
    start = 0
    for sentence in sentences:
        rows = slice(start, start + len(sentence.words))
        start = rows.stop
        teacher = {name: column[rows] for name, column in columns.items()}
        yield replace(sentence, teacher=teacher, meta=sentence.meta | {_STAMP: stamp})
