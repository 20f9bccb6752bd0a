"""Cutting a JSON file into its items, without holding the file in memory."""

import json
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.plain_values import too_deep

_CHUNK = 1 << 18
_SPACE = re.compile(r"[ \t\n]*")
# An error this near the end of what has been read may be a token that was cut in two.
_LONGEST_TOKEN = 16
_decode = json.JSONDecoder().raw_decode


class Item(NamedTuple):
    json: str
    line: int
    n_read: int


def read_items(text: IO[str], name: str) -> Iterator[Item]:
    """The items of an array, or else values that follow each other, as in JSON Lines."""
    scanner = _Scanner(text, name)
    while first := scanner.peek():
        if first != "[":
            yield scanner.take_value()
            continue
        scanner.take(1)
        while scanner.peek() != "]":
            yield scanner.take_value()
            if scanner.peek() == ",":
                scanner.take(1)
            elif scanner.peek() != "]":
                raise scanner.invalid(0)
        scanner.take(1)


class _Scanner:
    def __init__(self, text: IO[str], name: str) -> None:
        self._text, self._name = text, name
        self._buffer = ""
        self._at = self._n_read = 0
        self._line = 1

    def peek(self) -> str:
        """The next character that isn't white space, or "" at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            assert space
            self.take(len(space[0]))
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def take(self, n_characters: int) -> str:
        taken = self._buffer[self._at : self._at + n_characters]
        self._at += n_characters
        self._n_read += n_characters
        self._line += taken.count("\n")
        return taken

    def take_value(self) -> Item:
        line = self._line
        while True:
            try:
                length = _decode(self._buffer, self._at)[1] - self._at
            except RecursionError:
                raise too_deep(f"{self._name}, line {line}") from None
            except json.JSONDecodeError as error:
                offset = error.pos - self._at
                near_end = error.pos > len(self._buffer) - _LONGEST_TOKEN
                if not ((near_end or error.msg.startswith("Unterminated")) and self._read_more()):
                    raise self.invalid(offset) from None
            except ValueError:  # Python refuses integers of thousands of digits.
                raise self.invalid(0) from None
            else:
                return Item(self.take(length), line, self._n_read)

    def invalid(self, offset: int) -> AdmulError:
        self.take(offset)
        near = self._buffer[self._at : self._at + 30]
        cause = f"not valid JSON at {near!r}" if near else "the JSON breaks off"
        return AdmulError(
            f"{self._name}, line {self._line}: {cause}. Mend it there, or export the file again."
        )

    def _read_more(self) -> bool:
        """Doubling what is held keeps the time linear in a long item."""
        held = self._buffer[self._at :]
        limits.check_row_size(len(held), f"{self._name}, line {self._line}")
        more = self._text.read(max(_CHUNK, len(held)))
        self._buffer, self._at = held + more, 0
        return bool(more)
