"""What travels to a worker, and what comes back."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from spacy_admul.files.account import Account
from spacy_admul.reading.entries import Entry
from spacy_admul.reading.metadata import MetaTable

TOKEN_SUFFIXES = (".conllu", ".spacy")


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to know."""

    detector: dict[str, Any] = field(default_factory=dict)
    paraphrase: str | None = None
    """Which marked words to paraphrase, if any."""
    lang: str | None = None
    """The language of every text, if the user has named it."""
    match: re.Pattern[str] | None = None
    meta: MetaTable | None = None
    path_columns: dict[str, dict[str, str]] = field(default_factory=dict)
    """What `--name-pattern` found, by the source's name."""
    skip_bad: bool = False
    token_suffix: str | None = None
    """The output's extension, if it is one of TOKEN_SUFFIXES."""


@dataclass
class Batch:
    entries: list[Entry]
    position: int
    """Roughly how many bytes of the input have been read, this batch included."""


@dataclass
class Totals:
    counts: Counter[str] = field(default_factory=Counter)
    account: Account = field(default_factory=Account)

    def update(self, other: Totals) -> None:
        self.counts.update(other.counts)
        self.account.update(other.account)


@dataclass
class Result:
    position: int
    records: bytes = b""
    tokens: bytes = b""
    """The batch in the plan's token format, if it has one."""
    totals: Totals = field(default_factory=Totals)
    skipped: list[str] = field(default_factory=list)
    foreign: dict[str, list[str]] = field(default_factory=dict)
    """By language, the ids of the texts that seem to be in another than the weights'."""
    uncut: dict[str, list[str]] = field(default_factory=dict)
    """By the advice on what to install, the ids of the texts that lack a tokeniser."""
