"""Arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_admul.files.decoding import Decoding


def option(
    panel: str,
    metavar: str | None,
    description: str,
    *names: str,
    min: float | None = None,
    max: float | None = None,
) -> Any:
    """An option that `--help` lists under the heading `panel`."""
    return typer.Option(
        *names, metavar=metavar, help=description, rich_help_panel=panel, min=min, max=max
    )


class BadBytes(StrEnum):
    STRICT = "strict"
    REPLACE = "replace"


# Every command that reads a table takes these three, as `encoding: Encoding = "utf-8"`,
# `encoding_errors: EncodingErrors = BadBytes.STRICT` and `sheet: Sheet = None`.
Encoding = Annotated[str, option("Input", "NAME", "The encoding of text files.")]
EncodingErrors = Annotated[
    BadBytes, option("Input", None, "With replace, each bad byte is a word break.")
]
Sheet = Annotated[str | None, option("Input", "NAME", "The Excel sheet to read.")]

LabelledData = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA",
        help="Files or folders: coding sheets, BIO columns, text with M_ marks, "
        "sentence-and-target tables, DocBins.",
    ),
]
Device = Annotated[str, option("Model", "NAME", "auto, cpu, cuda:1 or mps.")]


def to_decoding(encoding: str, errors: BadBytes) -> Decoding:
    return Decoding(encoding, replace=errors is BadBytes.REPLACE)
