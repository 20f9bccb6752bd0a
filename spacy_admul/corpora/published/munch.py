"""MUNCH (Tong et al. 2024): people's one-word paraphrases of some of VUA's metaphors."""

import re
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_admul.corpora.published.csv_rows import csv_rows
from spacy_admul.errors import AdmulError

_TARGET = re.compile(r"(.*)<b>(.*)</b>(.*)", re.DOTALL)


@dataclass(frozen=True)
class Target:
    text_id: str
    sentence: str
    start: int
    end: int
    answers: tuple[str, ...]

    def tokenized(self, nlp: Language) -> tuple[Doc, int]:
        """The sentence, untagged, and the index of the target, which is made one token."""
        doc = nlp.make_doc(self.sentence)
        span = doc.char_span(self.start, self.end, alignment_mode="expand")
        assert span is not None
        index = span.start
        if len(span) > 1:
            with doc.retokenize() as retokenizer:
                retokenizer.merge(span)
        return doc, index


def read_munch(assets: Path) -> tuple[list[Target], list[Target]]:
    """The targets to fit on, and the test set: those from VUA's test texts."""
    held_out = {row["txt_id"] for row in _rows(assets / "vua" / "vuamc_corpus_test.csv")}
    targets = [_target(row) for row in _rows(assets / "munch" / "for_generation.csv")]
    return (
        [target for target in targets if target.text_id not in held_out],
        [target for target in targets if target.text_id in held_out],
    )


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.is_file():
        raise AdmulError(f"{path} is missing. Run `spacy project run paraphrases`.")
    return csv_rows(path)


def _target(row: dict[str, str]) -> Target:
    _, left, word, right, _ = _TARGET.split(row["s0"])
    # The marks around a part of a compound take in its hyphen.
    start = len(left + word) - len(word.lstrip("-"))
    return Target(
        text_id=row["sid"].rpartition("-")[0],
        sentence=left + word + right,
        start=start,
        end=start + len(word.strip("-")),
        answers=tuple(row["human_ans"].lower().split()),
    )
