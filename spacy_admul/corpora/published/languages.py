"""The sets that teach and test languages other than English."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from spacy_admul.corpora.published.vividness import MARKED_VIVIDNESS
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.staging import finished_files
from spacy_admul.outputs import DOMAIN

_TOKEN = re.compile(r"(?:(?P<mark>[MC])_)?(?P<word>.+?)(?(mark)(?:/(?P<domain>[A-Z]+))?)")


def read_komet(path: Path) -> Iterator[Sentence]:
    columns = json.loads(path.read_bytes())
    for key, words in columns["sentences"].items():
        yield Sentence(words, columns["labels"][key], meta={"lang": "sl"})


def read_model_labelled(folder: Path, kind: str) -> Iterator[Sentence]:
    """The files CODE-`kind`.txt, in which every word is judged: see labels/README.md.

    A conventional metaphor says nothing of vividness, as people underline many of them.
    """
    for path in finished_files(folder, ".txt"):
        lang, _, rest = path.stem.partition("-")
        if rest.startswith(kind):
            for line in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
                yield _judged(line, {"doc": path.stem, "lang": lang})


def _judged(tokens: list[str], meta: dict[str, str]) -> Sentence:
    parts = [match.groups() for token in tokens if (match := _TOKEN.fullmatch(token))]
    marks, words, domains = map(list, zip(*parts, strict=True))
    if unknown := set(domains).difference(DOMAIN.labels, [None]):
        raise AdmulError(f"{meta['doc']}: {unknown.pop()} is no source domain.")
    vivid = [{"M": MARKED_VIVIDNESS, "C": None, None: 0}[mark] for mark in marks]
    outputs = {"vividness": vivid, DOMAIN.name: domains}
    return Sentence(words, [int(bool(mark)) for mark in marks], meta=meta, outputs=outputs)
