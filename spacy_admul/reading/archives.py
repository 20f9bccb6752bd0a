"""Zip and gzip, read as streams. Nothing is unpacked to disk."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from spacy_admul.errors import AdmulError
from spacy_admul.files import limits
from spacy_admul.files.account import note
from spacy_admul.files.folders import is_litter
from spacy_admul.files.problems import reading_as
from spacy_admul.reading.entries import Source

_UTF8_NAME = 0x800


class _Zip:
    def __init__(self, path: Path) -> None:
        with reading_as("a zip archive", str(path)):
            self.archive = zipfile.ZipFile(path)
        entries = [entry for entry in self.archive.infolist() if not entry.is_dir()]
        if len(entries) > limits.MAX_ZIP_FILES:
            raise AdmulError(
                f"{path} holds more than the limit of {limits.MAX_ZIP_FILES:,} files. "
                "Unpack it yourself."
            )
        size = sum(entry.file_size for entry in entries)
        limits.check_packing(size, path.stat().st_size, str(path))
        self.members = {_member_name(entry): entry for entry in entries}
        self.n_replaced = len(entries) - len(self.members)


@lru_cache(maxsize=1)
def _open_zip(path: Path, version: tuple[int, int, int]) -> _Zip:
    """Kept open, or its list of files would be read again for each of them."""
    return _Zip(path)


def _zip(path: Path) -> _Zip:
    status = path.stat()
    return _open_zip(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def _member_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # A Mac writes UTF-8 and doesn't say so.
            name = name.encode("cp437").decode()
    return "/".join(part for part in name.replace("\\", "/").split("/") if part.strip("."))


def list_zip(path: Path) -> dict[PurePosixPath, int]:
    """Its files with their packed sizes, in the order that a folder's would have."""
    found = _zip(path)
    note("file", "left out for a later one of the same name", str(path), found.n_replaced)
    sizes = {PurePosixPath(name): entry.compress_size for name, entry in found.members.items()}
    ordered = sorted(sizes, key=lambda name: name.parts)
    return {name: sizes[name] for name in ordered if not any(map(is_litter, name.parts))}


class _Unpacking(io.RawIOBase):
    """Counts what comes through, and words a failure wherever in a reader it happens."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, name: str) -> None:
        self._stream, self._name = stream, name
        self.n_read = 0
        self.check: Callable[[], None] = lambda: None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        with reading_as("a packed file", self._name):
            data = self._stream.read(min(len(buffer), 1 << 20))
        self.n_read += len(data)
        self.check()
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def unpacked(source: Source) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    """The content of a zip's member or of a gzip file, and a way to ask what share is read."""
    assert source.path is not None
    size = source.size
    if source.member is None:
        file: IO[bytes] = source.path.open("rb")
    else:
        found = _zip(source.path)
        entry = found.members[source.member]
        limits.check_packing_method(entry, source.name)
        size = entry.file_size
        with reading_as("a packed file", source.name):
            file = found.archive.open(entry)
    with file:
        content = stored = _Unpacking(file, source.name)
        if source.gzipped:
            content = _Unpacking(gzip.GzipFile(fileobj=io.BufferedReader(stored)), source.name)
            # Against the bytes on disk, or a gzip file in a zip could have the ratio twice over.
            on_disk = source.size / size if size else 1
            content.check = lambda: limits.check_packing(
                content.n_read, int(stored.n_read * on_disk), source.name
            )
        yield io.BufferedReader(content, 1 << 16), lambda: stored.n_read / size if size else 0.0
