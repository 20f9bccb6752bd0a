"""Bytes to lines of text, in the encoding that the user named."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits

# Stands for an undecodable byte until its row is known. No valid text holds a lone surrogate.
BAD_BYTE = "\udcff"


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

    def lines(self, stream: IO[bytes], name: str) -> Iterator[str]:
        """Lines that end in "\\n" on every platform. Pass what is kept of them to `mend`."""
        text = io.TextIOWrapper(stream, self.encoding, "admul-mark")
        longest = limits.MAX_ROW_CHARACTERS + 1
        try:
            for number, line in enumerate(iter(lambda: text.readline(longest), ""), 1):
                if len(line) == longest:
                    limits.check_row_size(longest, f"{name}, line {number}")
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError as error:
            raise AdmulError(f"{name} can't be read as {self.encoding}: {error}") from error
        finally:
            # The stream is the caller's to close.
            if not stream.closed:
                text.detach()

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
            f"{name}, line {line}, character {column}: not valid {self.encoding}. Name the file's "
            "encoding with --encoding (such as cp1252, mac-roman or utf-16)"
            f"{'' if self.replace is None else otherwise}."
        )


UTF8 = Decoding()
