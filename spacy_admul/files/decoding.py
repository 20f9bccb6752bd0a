"""Bytes to lines of text, in the encoding that the file or the user named."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, cast

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits

# Stands for an undecodable byte until its row is known. No valid text holds a lone surrogate.
BAD_BYTE = "\udcff"
# A file that starts with one of these has named its own encoding. UTF-32's starts like UTF-16's.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_ADVICE = "Name the file's encoding with --encoding (such as cp1252, mac-roman or utf-16)"


def _mark_bad_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return BAD_BYTE * (error.end - error.start), error.end


codecs.register_error("admul-mark", _mark_bad_bytes)


@dataclass(frozen=True)
class Decoding:
    encoding: str = "utf-8"
    # None where the user has no such choice.
    replace: bool | None = None

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise AdmulError(
                f"Unknown encoding {self.encoding!r}. Common ones are utf-8, cp1252, mac-roman "
                "and utf-16."
            ) from None

    @contextmanager
    def open(self, stream: IO[bytes], name: str) -> Iterator[IO[str]]:
        """The text, with "\\n" for every line end. Pass what is kept of it to `mend`."""
        # Not every stream can peek, and a pipe can't go back.
        buffered = io.BufferedReader(cast(io.RawIOBase, stream))
        text = None
        try:
            start = buffered.peek()[:1024]
            mark = next((mark for mark in _MARKS if start.startswith(mark)), b"")
            buffered.read(len(mark))
            encoding = _MARKS[mark] if mark else self._unmarked(start, name)
            text = io.TextIOWrapper(buffered, encoding, "admul-mark")
            yield text
        except UnicodeError as error:
            raise AdmulError(f"{name} can't be read as {self.encoding}. {_ADVICE}.") from error
        finally:
            # The stream is the caller's to close.
            if not stream.closed:
                (text.detach() if text else buffered).detach()

    def lines(self, stream: IO[bytes], name: str) -> Iterator[str]:
        """The lines of `open`, none longer than the limit for a row."""
        longest = limits.MAX_ROW_CHARACTERS + 1
        with self.open(stream, name) as text:
            for number, line in enumerate(iter(lambda: text.readline(longest), ""), 1):
                if len(line) == longest:
                    limits.check_row_size(longest, f"{name}, line {number}")
                yield line

    def _unmarked(self, start: bytes, name: str) -> str:
        # In UTF-16, one byte of each space or Latin letter is zero. That is valid UTF-8 too.
        lead = start[1::2].count(0) - start[::2].count(0)
        codec = codecs.lookup(self.encoding).name
        if codec == "utf-16":
            return "utf-16-le" if lead >= 0 else "utf-16-be"
        if abs(lead) > max(1, len(start) // 25) and not codec.startswith(("utf-16", "utf-32")):
            raise AdmulError(
                f"{name} seems to be UTF-16 with no byte-order mark, since every other byte is "
                "zero. Read it with --encoding utf-16."
            )
        return self.encoding

    def mend(self, text: str, name: str, first_line: int = 1) -> str:
        """Make each bad byte a space if the user allows it, else refuse the text."""
        position = text.find(BAD_BYTE)
        if position < 0:
            return text
        if self.replace:
            return text.replace(BAD_BYTE, " ")
        line = first_line + text.count("\n", 0, position)
        column = position - text.rfind("\n", 0, position)
        otherwise = ", or pass --encoding-errors replace to make each bad byte a word break"
        raise AdmulError(
            f"{name}, line {line}, character {column}: not valid {self.encoding}. {_ADVICE}"
            f"{'' if self.replace is None else otherwise}."
        )


UTF8 = Decoding()
