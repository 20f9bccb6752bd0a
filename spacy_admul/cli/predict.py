"""The `predict` command."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_admul.errors import AdmulError


class EncodingErrors(StrEnum):
    STRICT = "strict"
    REPLACE = "replace"


def _option(panel: str, metavar: str | None, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=description, rich_help_panel=panel)


def predict(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT",
            help="Files or folders: txt, csv, tsv, xlsx, jsonl, parquet, docx, pdf, conllu, "
            "spacy. With - or no input, standard input is read.",
        ),
    ] = None,
    text: Annotated[list[str] | None, _option("Input", "TEXT", "Tag this text.")] = None,
    text_column: Annotated[str | None, _option("Input", "NAME", "The column of texts.")] = None,
    id_column: Annotated[str | None, _option("Input", "NAME", "The column of ids.")] = None,
    sheet: Annotated[str | None, _option("Input", "NAME", "The Excel sheet to read.")] = None,
    input_format: Annotated[
        str | None, _option("Input", "FORMAT", "The format, where no extension gives it.")
    ] = None,
    encoding: Annotated[str, _option("Input", "NAME", "The encoding of text files.")] = "utf-8",
    encoding_errors: Annotated[
        EncodingErrors, _option("Input", None, "With replace, each bad byte is a word break.")
    ] = EncodingErrors.STRICT,
    match: Annotated[
        str | None, _option("Input", "REGEX", "Keep only the texts that contain this, in any case.")
    ] = None,
    meta: Annotated[
        Path | None, _option("Input", "TABLE", "Add this table's columns to the texts, by id.")
    ] = None,
    meta_id_column: Annotated[
        str | None, _option("Input", "NAME", "The column of ids in the --meta table.")
    ] = None,
    name_pattern: Annotated[
        str | None, _option("Input", "PATTERN", "Read columns from paths: '{speaker}_{year}'.")
    ] = None,
    skip_bad: Annotated[
        bool, _option("Input", None, "List and count broken rows, and go on.", "--skip-bad")
    ] = False,
    output: Annotated[
        Path | None,
        _option(
            "Output",
            "OUT",
            "The extension picks the format: jsonl, parquet, csv, tsv, xlsx, html, conllu, spacy.",
            "--output",
            "-o",
        ),
    ] = None,
    summary: Annotated[
        Path | None, _option("Output", "FILE", "Also write a table of metaphors per 1,000 words.")
    ] = None,
    by: Annotated[
        list[str] | None,
        _option("Output", "COLUMN", "Group by this, or by COLUMN:year for dates. Repeatable."),
    ] = None,
    weights: Annotated[
        str | None, _option("Model", "NAME", "fast (the default), accurate, or a folder.")
    ] = None,
    threshold: Annotated[
        float | None, _option("Model", "SCORE", "Mark words from this score, 0 to 1.")
    ] = None,
    words: Annotated[
        str | None,
        _option(
            "Model", "KIND", "all (the default), or content: nouns, verbs, adjectives, adverbs."
        ),
    ] = None,
    device: Annotated[
        str | None, _option("Model", "NAME", "auto (the default), cpu, cuda:1, mps.")
    ] = None,
    precision: Annotated[
        str | None, _option("Model", "NAME", "auto (the default), or float32 for the reference.")
    ] = None,
    resume: Annotated[
        bool, _option("Long runs", None, "Go on from where a run stopped.", "--resume")
    ] = False,
    cluster: Annotated[
        str | None, _option("Long runs", "ADDRESS", "Run on the Dask scheduler at this address.")
    ] = None,
    progress: Annotated[
        bool | None, _option("Long runs", None, "Show a progress bar; by default, in a terminal.")
    ] = None,
) -> None:
    """Find the metaphors in texts, tables or documents."""
    if not inputs and text is None:
        if sys.stdin.isatty():
            raise AdmulError('Name a file or folder to tag, or give a text with --text "…".')
        inputs = [Path("-")]

    from spacy_admul.files.decoding import Decoding
    from spacy_admul.jobs.destinations import Outputs
    from spacy_admul.jobs.run import Job, run
    from spacy_admul.reading.entries import ReadOptions
    from spacy_admul.reading.sources import find_sources, typed_sources

    settings = {
        "weights": weights,
        "threshold": threshold,
        "words": words,
        "device": device,
        "precision": precision,
    }
    with _messages():
        decoding = Decoding(encoding, replace=encoding_errors is EncodingErrors.REPLACE)
        files = find_sources(inputs or [], input_format, exclude=[meta] if meta else [])
        job = Job(
            sources=typed_sources(text or []) + files,
            outputs=Outputs(output, summary, by or ()),
            reading=ReadOptions(decoding, text_column, id_column, sheet),
            detector={name: value for name, value in settings.items() if value is not None},
            match=match,
            meta=meta,
            meta_id_column=meta_id_column,
            name_pattern=name_pattern,
            skip_bad=skip_bad,
            resume=resume,
            cluster=cluster,
            progress=progress,
        )
        run(job)


@contextmanager
def _messages() -> Iterator[None]:
    """Send messages to standard error, above the bar. They quote users' files, so defuse them."""
    from tqdm import tqdm

    from spacy_admul.records.terminal import printable

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tqdm.write(printable(record.getMessage()), file=sys.stderr)

    logger, handler = logging.getLogger("spacy_admul"), Handler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    except AdmulError as error:
        raise AdmulError(printable(str(error))) from error
    finally:
        logger.removeHandler(handler)
