"""The corpora that the idiom matcher and the speller are measured on."""

import csv
from pathlib import Path
from typing import NamedTuple


class Occurrence(NamedTuple):
    idiom: str
    words: list[str]
    inside: list[int]


class Misspelling(NamedTuple):
    essay: int
    typed: str
    meant: str


def read_epie(assets: Path) -> list[Occurrence]:
    """EPIE's formal idioms, which vary in form. Its idioms have placeholders such as [pron]."""
    columns = [
        (assets / "epie" / f"Formal_Idioms_{name}.txt").read_text("utf-8").splitlines()
        for name in ("Candidates", "Words", "Tags")
    ]
    return [
        Occurrence(idiom, text.split(), [i for i, tag in enumerate(tags.split()) if tag != "O"])
        for idiom, text, tags in zip(*columns, strict=True)
    ]


def read_misspellings(assets: Path) -> list[Misspelling]:
    """TOEFL-Spell's errors of one token that is no word. It comes without the essays."""
    with (assets / "toefl_spell" / "Annotations.tsv").open(encoding="utf-8") as lines:
        return [
            Misspelling(int(row["Filename"]), row["Misspelling"], row["Correction"])
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["Type"] == "M"
        ]
