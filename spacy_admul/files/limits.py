"""How large an input may be. Each limit lies well above real use."""

import zipfile
from typing import IO

from spacy_admul.errors import AdmulError

MAX_ROW_CHARACTERS = 20_000_000
MAX_NESTING = 100
MAX_DOCX_BYTES = 200_000_000
MAX_XLSX_BYTES = 1_000_000_000
MAX_XML_BYTES = 100_000_000
MAX_ELEMENTS = 5_000_000
MAX_ENTITY_CHARACTERS = 1_000
# For a file that has to be in memory as a whole.
MAX_WHOLE_BYTES = 500_000_000
MAX_ZIP_FILES = 200_000
# Archives are read as streams, so a corpus of any size may be packed. Text packs to between a
# third and a thirtieth.
MAX_PACKING_RATIO = 100
ANY_RATIO_BYTES = 20_000_000


def check_row_size(n_characters: int, place: str) -> None:
    if n_characters > MAX_ROW_CHARACTERS:
        raise AdmulError(
            f"{place}: longer than the limit of {MAX_ROW_CHARACTERS:,} characters for one text "
            "or row. Split it into smaller ones."
        )


def read_whole(stream: IO[bytes], name: str, limit: int) -> bytes:
    parts, size = [], 0
    while part := stream.read(1 << 22):
        parts.append(part)
        size += len(part)
        if size > limit:
            raise AdmulError(
                f"{name} is larger than the limit of {limit:,} bytes. Split it into smaller files."
            )
    return b"".join(parts)


def check_elements(markup: str, place: str) -> None:
    """Counted before parsing, since an element takes far more memory than its tag."""
    if markup.count("<") - markup.count("</") > MAX_ELEMENTS:
        raise AdmulError(
            f"{place} has more than the limit of {MAX_ELEMENTS:,} elements. "
            "Split it into smaller files."
        )


def check_packing(n_unpacked: int, n_packed: int, name: str) -> None:
    if n_unpacked > max(ANY_RATIO_BYTES, MAX_PACKING_RATIO * n_packed):
        raise AdmulError(
            f"{name} unpacks to more than the limit of {MAX_PACKING_RATIO} times its size. "
            "If you trust it, unpack it yourself."
        )


def check_packing_method(entry: zipfile.ZipInfo, name: str) -> None:
    if entry.flag_bits & 1:
        raise AdmulError(f"{name} is locked with a password. Unpack it yourself.")
    # zipfile unpacks bzip2 and LZMA with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise AdmulError(f"{name} is packed by another method than Deflate. Unpack it yourself.")


def check_unpacked_size(stream: IO[bytes], name: str, limit: int) -> None:
    # zipfile never gives more than an entry declares, so the declared sizes can be trusted.
    with zipfile.ZipFile(stream) as archive:
        entries = archive.infolist()
    size = sum(entry.file_size for entry in entries)
    if size > limit:
        raise AdmulError(
            f"{name} unpacks to {size:,} bytes, and the limit is {limit:,}. "
            "Split it into smaller files."
        )
    for entry in entries:
        check_packing_method(entry, name)
