"""How large an input may be. Each limit lies well above real use."""

import zipfile
from typing import IO

from spacy_admul.errors import AdmulError

MAX_ROW_CHARACTERS = 20_000_000
MAX_NESTING = 100
MAX_DOCX_BYTES = 200_000_000
MAX_XLSX_BYTES = 1_000_000_000


def check_row_size(n_characters: int, place: str) -> None:
    if n_characters > MAX_ROW_CHARACTERS:
        raise AdmulError(
            f"{place}: longer than the limit of {MAX_ROW_CHARACTERS:,} characters for one text "
            "or row. Split it into smaller ones."
        )


def check_unpacked_size(stream: IO[bytes], name: str, limit: int) -> None:
    # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
    with zipfile.ZipFile(stream) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
    if size > limit:
        raise AdmulError(f"{name} unpacks to {size:,} bytes, and the limit is {limit:,}.")
