"""The `predict` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.analyse import (
    About,
    AllUses,
    By,
    Compare,
    Corrections,
    Domains,
    Summary,
    Unit,
    Words,
)
from spacy_admul.cli.messages import messages
from spacy_admul.cli.options import BadBytes, Encoding, EncodingErrors, Sheet, option, to_decoding
from spacy_admul.errors import AdmulError


def predict(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT",
            help="Files, folders or zips: txt, md, docx, pdf, html, xml, srt, vtt, csv, tsv, xlsx, "
            "json, jsonl, parquet, conllu, spacy; each also as .gz. With - or no input, standard "
            "input is read.",
        ),
    ] = None,
    text: Annotated[list[str] | None, option("Input", "TEXT", "Tag this text.")] = None,
    text_column: Annotated[str | None, option("Input", "NAME", "The column of texts.")] = None,
    id_column: Annotated[str | None, option("Input", "NAME", "The column of ids.")] = None,
    lines: Annotated[
        bool, option("Input", None, "Each line of a plain text is a text.", "--lines")
    ] = False,
    lang: Annotated[
        str | None, option("Input", "CODE", "Every text is in this language; none is checked.")
    ] = None,
    sheet: Sheet = None,
    input_format: Annotated[
        str | None,
        option(
            "Input",
            "FORMAT",
            "The format, where no extension gives it. With all, a folder's html, xml, json, "
            "subtitles and archives are read beside its other files.",
        ),
    ] = None,
    encoding: Encoding = "utf-8",
    encoding_errors: EncodingErrors = BadBytes.STRICT,
    match: Annotated[
        str | None, option("Input", "REGEX", "Keep only the texts that contain this, in any case.")
    ] = None,
    meta: Annotated[
        Path | None, option("Input", "TABLE", "Add this table's columns to the texts, by id.")
    ] = None,
    meta_id_column: Annotated[
        str | None, option("Input", "NAME", "The column of ids in the --meta table.")
    ] = None,
    name_pattern: Annotated[
        str | None, option("Input", "PATTERN", "Read columns from paths: '{speaker}_{year}'.")
    ] = None,
    skip_bad: Annotated[
        bool, option("Input", None, "List and count broken rows, and go on.", "--skip-bad")
    ] = False,
    output: Annotated[
        Path | None,
        option(
            "Output",
            "OUT",
            "The extension picks the format: jsonl, parquet, csv, tsv, xlsx, html, conllu, spacy.",
            "--output",
            "-o",
        ),
    ] = None,
    summary: Summary = None,
    compare: Compare = None,
    all_uses: AllUses = None,
    words: Words = "all",
    domains: Domains = None,
    corrections: Corrections = None,
    about: About = None,
    by: By = None,
    unit: Unit = None,
    weights: Annotated[
        str | None,
        option("Model", "NAME", "fast (the default), accurate, multilingual, or a folder."),
    ] = None,
    threshold: Annotated[
        float | None, option("Model", "SCORE", "Mark words from this score, 0 to 1.")
    ] = None,
    device: Annotated[
        str | None, option("Model", "NAME", "auto (the default), cpu, cuda:1, mps.")
    ] = None,
    precision: Annotated[
        str | None, option("Model", "NAME", "auto (the default), or float32 for the reference.")
    ] = None,
    paraphrase: Annotated[
        bool,
        option(
            "Model",
            None,
            "Give plain words for each vivid metaphor; with --words content, for every mark. "
            "English only, slow, and downloads 1.4 GB once.",
            "--paraphrase",
        ),
    ] = False,
    resume: Annotated[
        bool, option("Long runs", None, "Go on from unfinished work: the default.", "--resume")
    ] = False,
    restart: Annotated[
        bool, option("Long runs", None, "Throw unfinished work away.", "--restart")
    ] = False,
    cluster: Annotated[
        str | None, option("Long runs", "ADDRESS", "Run on the Dask scheduler at this address.")
    ] = None,
    progress: Annotated[
        bool | None, option("Long runs", None, "Show a progress bar; by default, in a terminal.")
    ] = None,
) -> None:
    """Find the metaphors in texts, tables or documents."""
    if not inputs and text is None:
        if sys.stdin.isatty():
            raise AdmulError('Name a file or folder to tag, or give a text with --text "…".')
        inputs = [Path("-")]

    from spacy_admul.analysis.question import Options
    from spacy_admul.jobs.run import Job, run
    from spacy_admul.jobs.study_files import Destinations
    from spacy_admul.reading.entries import ReadOptions
    from spacy_admul.reading.sources import find_sources, typed_sources

    settings = {
        "weights": weights,
        "threshold": threshold,
        "device": device,
        "precision": precision,
    }
    with messages():
        decoding = to_decoding(encoding, encoding_errors)
        analysis = Options(
            words, domains, corrections, about or (), by or (), unit, all_uses or (), decoding
        )
        tables = analysis.tables + ([meta] if meta else [])
        files = find_sources(inputs or [], input_format, exclude=tables)
        job = Job(
            sources=typed_sources(text or []) + files,
            outputs=Destinations(output, summary, compare),
            analysis=analysis,
            name=", ".join(path.stem for path in inputs or () if path.stem != "-"),
            reading=ReadOptions(decoding, text_column, id_column, sheet, lines),
            detector={name: value for name, value in settings.items() if value is not None},
            paraphrase=paraphrase,
            lang=lang,
            match=match,
            meta=meta,
            meta_id_column=meta_id_column,
            name_pattern=name_pattern,
            skip_bad=skip_bad,
            resume=resume,
            restart=restart,
            cluster=cluster,
            progress=progress,
        )
        run(job)
