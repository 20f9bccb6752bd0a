"""The VU Amsterdam Metaphor Corpus, in Gao et al.'s splits and the shared task's.

All text comes from the shared task's files: Gao's dropped some punctuation, and their
encoding is damaged beyond repair. Gao's files give the splits, word classes and genres.
"""

import ast
import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError

SentenceId = tuple[str, str]

# The damaged byte sequences of vuamc_corpus_train.csv, as read from their contexts.
_REPAIRS = {
    "E4F3D6": "‘", "E4F3BB": "’", "E4F3EE": "—", "E4F3F1": "–", "E4F35F": "…", "8CA3": "£",
    "EDA9": "é", "EDC2": "è", "EDB1": "ñ",
    "EDA2": "â", "EDC8": "ê", "ED5F": "ü", "ED84": "×", "8C5F": "-",
}  # fmt: skip
_GAO_FILES = {"train": "train", "dev": "val", "test": "test"}
_GAO_DROPPED = {"train": set("‘’—…"), "dev": set("‘’—…"), "test": {"’"}}


def read_vua(folder: Path) -> dict[str, list[Sentence]]:
    """Every VUA set, by name. Those called `published` are exactly the papers'."""
    texts = {split: _read_text(folder, split) for split in ("train", "test")}
    everything = texts["train"] | texts["test"]
    _add_novelty(everything, folder / "vuamc_novelty.csv")
    sets: dict[str, list[Sentence]] = {}
    gao: dict[str, dict[SentenceId, Sentence]] = {}
    for split, file in _GAO_FILES.items():
        rows = _rows(folder / f"VUA_seq_formatted_{file}.csv")
        gao[split] = dict(_join(row, everything, _GAO_DROPPED[split]) for row in rows)
        sets[f"all_published_{split}"] = list(gao[split].values())
    genres = {s.meta["doc"]: s.meta["genre"] for split in gao.values() for s in split.values()}
    for sentence in everything.values():
        sentence.meta["genre"] = genres[sentence.meta["doc"]]
    for split, file in _GAO_FILES.items():
        rows = _rows(folder / f"VUA_formatted_{file}.csv")
        targets = (
            ((r["text_idx"], r["sentence_idx"]), int(r["verb_idx"]), r["label"]) for r in rows
        )
        sets[f"verb_published_{split}"] = _relabel(gao["train"] | gao["dev"] | gao["test"], targets)
    for name, file in (("allpos", "all_pos"), ("verbs", "verb")):
        for split in texts:
            gold = _shared_task_targets(folder / f"{file}_tokens_{split}_gold_labels.csv")
            sets[f"shared_{name}_{split}"] = _relabel(everything, gold)
    usable = {k: s for k, s in texts["train"].items() if s.words and not _never_annotated(k)}
    sets["train"] = [s for key, s in usable.items() if key not in gao["dev"]]
    sets["dev"] = [s for key, s in usable.items() if key in gao["dev"]]
    sets["test_full"] = [s for s in texts["test"].values() if s.words]
    return sets


def _never_annotated(key: SentenceId) -> bool:
    """This stretch has 3 marks in 19,631 tokens, yet the published splits call it literal."""
    return key[0] == "b1g-fragment02" and 766 <= int(key[1]) <= 1484


def _rows(path: Path) -> Iterator[dict[str, str]]:
    # Only ASCII columns of these files are used, and Latin-1 decodes any byte.
    return csv.DictReader(io.StringIO(path.read_text("latin-1")))


def _read_text(folder: Path, split: str) -> dict[SentenceId, Sentence]:
    data = (folder / f"vuamc_corpus_{split}.csv").read_bytes()
    if split == "train":
        for damaged, char in _REPAIRS.items():
            data = data.replace(bytes.fromhex(damaged), char.encode())
    sentences = {}
    for row in csv.DictReader(io.StringIO(data.decode("utf-8"))):
        # A mark counts only at a token's very start, as it does in the published labels.
        tokens = [token for token in row["sentence_txt"].split(" ") if token]
        words = [token.replace("M_", "") for token in tokens]
        labels = [int(token.startswith("M_")) for token in tokens]
        meta = {"doc": row["txt_id"], "sentence": row["sentence_id"]}
        sentences[row["txt_id"], row["sentence_id"]] = Sentence(words, list(labels), meta=meta)
    return sentences


def _join(
    row: dict[str, str], full: dict[SentenceId, Sentence], dropped: set[str]
) -> tuple[SentenceId, Sentence]:
    """Gao's form of a sentence. The full form gains its word classes."""
    key = row["txt_id"], row["sen_ix"]
    sentence = full[key]
    kept = [i for i, word in enumerate(sentence.words) if word not in dropped]
    labels, pos = ast.literal_eval(row["label_seq"]), ast.literal_eval(row["pos_seq"])
    if [sentence.labels[i] for i in kept] != labels:
        raise AdmulError(f"VUA's files disagree on sentence {key[1]} of {key[0]}.")
    classes = dict(zip(kept, pos, strict=True))
    sentence.pos = [classes.get(i, "PUNCT") for i in range(len(sentence.words))]
    meta = sentence.meta | {"genre": row["genre"]}
    return key, Sentence([sentence.words[i] for i in kept], labels, pos, meta=meta)


def _shared_task_targets(path: Path) -> Iterator[tuple[SentenceId, int, str]]:
    for token_id, label in csv.reader(path.read_text("ascii").splitlines()):
        text, sentence, position = token_id.split("_")
        yield (text, sentence), int(position) - 1, label


def _relabel(
    source: dict[SentenceId, Sentence], targets: Iterator[tuple[SentenceId, int, str]]
) -> list[Sentence]:
    """The sentences that hold targets, with every other word unlabelled.

    Gao's verb files name some places twice. Each row counts, so those get a second copy.
    """
    sentences: dict[tuple[SentenceId, int], Sentence] = {}
    seen: Counter[tuple[SentenceId, int]] = Counter()
    for key, index, label in targets:
        copy = key, seen[key, index]
        seen[key, index] += 1
        if copy not in sentences:
            sentences[copy] = replace(source[key], labels=[None] * len(source[key].words))
        sentences[copy].labels[index] = int(label)
    return list(sentences.values())


def _add_novelty(sentences: dict[SentenceId, Sentence], path: Path) -> None:
    """Scores from -1 to 1 become 0 to 1. Multiword units shift some ids: drop those sentences."""
    by_text = defaultdict(list)
    for (text, _), sentence in sentences.items():
        by_text[text].append(sentence)
    texts = [by_text[text] for text in sorted(by_text)]
    scores: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    for row in _rows(path):
        place = int(row["text id"]), int(row["sentence id"])
        scores[place][int(row["token id"])] = (float(row["score"]) + 1) / 2
    for (text_index, row_index), by_token in scores.items():
        for sentence in texts[text_index][row_index : row_index + 1]:
            if all(sentence.labels[i : i + 1] == [1] for i in by_token):
                sentence.outputs["novelty"] = [by_token.get(i) for i in range(len(sentence.words))]
