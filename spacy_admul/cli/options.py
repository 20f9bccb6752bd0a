"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

LabelledData = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA",
        help="Files or folders: coding sheets, BIO columns, text with M_ marks, "
        "sentence-and-target tables, DocBins.",
    ),
]
Encoding = Annotated[str, typer.Option(help="The encoding of the text files.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda:1 or mps.")]
