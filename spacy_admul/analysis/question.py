"""What a user asks of saved results. Quick to import, and checked when it is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy_admul.errors import AdmulError
from spacy_admul.files.decoding import UTF8, Decoding

SEED = 0
DOMAIN_COLUMN = "metaphor_domain"
SELECTIONS = {
    "all": "all marked words",
    "content": "marked nouns, verbs, adjectives and adverbs",
    "vivid": "vivid metaphors",
}


@dataclass(frozen=True)
class Options:
    words: str = "all"
    domains: Path | None = None
    corrections: Path | None = None
    about: Sequence[str] = ()
    """Each is `NAME=WORD,WORD*`."""
    by: Sequence[str] = ()
    unit: str | None = None
    all_uses: Sequence[str] = ()
    """Each is `LEMMA,LEMMA`."""
    decoding: Decoding = UTF8
    sheet: str | None = None
    """The sheet of `corrections`."""

    def __post_init__(self) -> None:
        if self.words not in SELECTIONS:
            raise AdmulError(f"--words is one of {', '.join(SELECTIONS)}, not {self.words!r}.")
        if len({spec.strip().casefold() for spec in self.by}) < len(self.by):
            raise AdmulError("--by names a column twice.")
        if len(self.topics) < len(self.about):
            raise AdmulError("Two --about topics have the same name.")
        if self.all_uses and not self.lemmas:
            raise AdmulError("--all-uses needs lemmas, as in --all-uses attack,flood.")

    @property
    def topics(self) -> dict[str, list[str]]:
        """The terms of each topic, by its name."""
        return dict(map(_topic, self.about))

    @property
    def lemmas(self) -> list[str]:
        return _terms(",".join(self.all_uses))

    @property
    def tables(self) -> list[Path]:
        return [path for path in (self.domains, self.corrections) if path]


def _topic(spec: str) -> tuple[str, list[str]]:
    name, equals, listed = spec.partition("=")
    # Windows' command prompt passes single quotation marks on.
    terms = _terms((listed if equals else name).strip("'\""))
    if not name.strip() or not terms:
        raise AdmulError(f"--about {spec!r} needs a name and words, as in economy='econom*,jobs'.")
    for term in terms:
        if any("*" in word[:-1] or word == "*" for word in term.split()):
            raise AdmulError(f"--about {spec!r}: a * goes at the end of a word, as in econom*.")
    return name.strip().strip("'\""), terms


def _terms(listed: str) -> list[str]:
    return list(dict.fromkeys(term.strip() for term in listed.split(",") if term.strip()))
