"""What readers produce.

Reading has two steps. Cutting a file into entries is quick and goes in order. Parsing an entry into
a text is the slow part and needs nothing else, so a cluster shares it out and resuming skips it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.decoding import UTF8, Decoding

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


@dataclass(frozen=True)
class ReadOptions:
    decoding: Decoding = UTF8
    text_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    lines: bool = False
    """Whether each line of a plain text is a text of its own."""


@dataclass(frozen=True)
class Source:
    """A file, standard input, or a text given on the command line."""

    name: str
    """What messages call it."""
    id: str
    format: str
    path: Path | None = None
    """The file on disk. All the members of a zip have the zip's path, so hash it only once."""
    size: int = 0
    """In bytes; 0 if it isn't known."""
    text: str | None = None
    member: str | None = None
    """Its path inside the zip, if it is in one."""
    gzipped: bool = False

    @property
    def unpacked_path(self) -> Path | None:
        """The path that it would have if it were unpacked, which is what `--name-pattern` reads."""
        if self.path is None:
            return None
        path = self.path.with_suffix("") / self.member if self.member else self.path
        return path.with_suffix("") if path.suffix.lower() == ".gz" else path

    def row_id(self, number: int) -> str:
        return f"{self.id}:{number}"

    def share(self, n_read: int) -> float:
        return n_read / self.size if self.size else 0.0


@dataclass(slots=True)
class Text:
    id: str
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    repaired: bool = False
    """Whether bad bytes were replaced."""
    make_doc: Callable[[Vocab], Doc] | None = None
    """Set where the input has its own tokens."""
    conllu: str | None = None
    """The lines that a CoNLL-U sentence was read from."""


class Entry(NamedTuple):
    source: Source
    parser: Callable[..., Text]
    arguments: tuple[Any, ...]
    size: int
    """Roughly the characters of text that it holds."""
    progress: float = 1.0
    """Roughly how much of the source has been read, from 0 to 1."""

    def parse(self) -> Text:
        """Raises AdmulError if the entry is broken."""
        return self.parser(self.source, *self.arguments)

    @classmethod
    def ready(cls, source: Source, text: Text, progress: float = 1.0) -> Entry:
        """For a format that has to be parsed to be cut."""
        limits.check_row_size(len(text.text), source.name)
        return cls(source, _as_given, (text,), len(text.text), progress)

    @classmethod
    def broken(cls, source: Source, problem: str, progress: float) -> Entry:
        return cls(source, _refuse, (problem,), len(problem), progress)


def _as_given(source: Source, text: Text) -> Text:
    return replace(text)


def _refuse(source: Source, problem: str) -> NoReturn:
    raise AdmulError(problem)
