"""The sentences that a cell trains on and is scored on."""

import random
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from sklearn.model_selection import GroupKFold

from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.corpora.published.conversion import count
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.papers.grid import Cell


@dataclass
class Splits:
    train: list[Sentence]
    dev: list[Sentence]
    tests: dict[str, list[Sentence]]
    # With `match_senses`.
    senses: list[Sentence] = field(default_factory=list)


def read_splits(cell: Cell) -> Splits:
    protocol = cell.protocol
    train = read_set(cell, "train")
    tests = {name: _read(path) for name, path in protocol.tests.items()}
    if protocol.folds:
        ((name, n_folds),) = protocol.folds.items()
        tests[name], *rest = _folds(cell, train, n_folds)
        dev = rest.pop(0) if protocol.choose_epoch else []
        train = [sentence for fold in rest for sentence in fold]
    else:
        dev = read_set(cell, "dev") if protocol.choose_epoch else []
    rng = random.Random(cell.config["system"]["seed"])
    if protocol.train_share < 1:
        train = rng.sample(train, max(1, round(protocol.train_share * len(train))))
    splits = Splits(train, dev, tests)
    if protocol.match_senses:
        senses, missing = read_set(cell, "senses"), count(train)["labelled"]
        rng.shuffle(senses)
        while senses and missing > 0:
            splits.senses.append(senses.pop())
            missing -= count(splits.senses[-1:])["labelled"]
    return splits


def _folds(cell: Cell, sentences: list[Sentence], n_folds: int) -> list[list[Sentence]]:
    """The cell's own comes first. A document, or a row's duplicates, stay in one fold."""
    documents = [sentence.meta["doc"] for sentence in sentences]
    fewest, most = 2 + cell.protocol.choose_epoch, len(set(documents))
    if not fewest <= n_folds <= most:
        path = cell.config["paths"]["train"]
        raise AdmulError(f"{path} makes {fewest} to {most} folds, not {n_folds}.")
    splits = GroupKFold(n_folds, shuffle=True, random_state=0).split(documents, groups=documents)
    folds = [[sentences[i] for i in rows] for _, rows in splits]
    return folds[cell.protocol.fold :] + folds[: cell.protocol.fold]


def read_set(cell: Cell, name: str) -> list[Sentence]:
    """One of the config's `paths`."""
    if not (path := cell.config["paths"].get(name)):
        raise AdmulError(f"This row needs `paths.{name}`, which its config doesn't give.")
    return _read(path)


def _read(path: str) -> list[Sentence]:
    if not Path(path).is_file():
        raise AdmulError(f"There is no {path}. `spacy project run papers` writes it.")
    return list(_read_once(Path(path).resolve(), Path(path).stat().st_mtime_ns))


@lru_cache(8)
def _read_once(path: Path, _modified: int) -> list[Sentence]:
    """Folds and seeds share their corpora."""
    return read_docbin(path)
