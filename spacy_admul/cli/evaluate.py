"""The `evaluate` command."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_admul.cli.options import Device, Encoding, LabelledData
from spacy_admul.errors import AdmulError


def evaluate(
    inputs: LabelledData,
    weights: Annotated[str, typer.Option(help="fast, accurate, or a folder.")] = "fast",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores as JSON.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Also score by this. Repeatable.")
    ] = None,
    threshold: Annotated[float | None, typer.Option(help="By default, the weights' own.")] = None,
    words: Annotated[str, typer.Option(help="all, or content to mark only those.")] = "all",
    device: Device = "auto",
    precision: Annotated[str, typer.Option(help="auto, or float32 for the reference.")] = "auto",
    encoding: Encoding = "utf-8",
) -> None:
    """Score weights on labelled data, and coders against each other."""
    if output and output.suffix != ".json":
        raise AdmulError(f"{output} should end in .json.")
    from spacy_admul.coding.sheet import is_sheet
    from spacy_admul.corpora.user.labelled_files import labelled_files, read_labelled
    from spacy_admul.evaluation import agreement, running, scores
    from spacy_admul.files.decoding import Decoding
    from spacy_admul.pipeline.detector import make_nlp
    from spacy_admul.records.terminal import printable

    decoding, columns = Decoding(encoding), by or []
    sentences = read_labelled(*inputs, decoding=decoding)
    nlp = make_nlp(
        weights=weights, threshold=threshold, words=words, device=device, precision=precision
    )
    detector: Any = nlp.get_pipe("admul")
    report = scores.evaluate(running.outcomes_on(nlp, sentences), sentences, columns)
    report["settings"] = detector.describe()
    parts = [scores.format_evaluation(report)]
    if sheets := [file for file in labelled_files(inputs) if is_sheet(file)]:
        report["coders"] = agreement.coder_report(
            sheets, columns, lambda coded: running.marks_on(nlp, coded), decoding
        )
        parts.append(agreement.format_coder_report(report["coders"]))
    typer.echo(printable("\n\n".join(parts)))
    if output:
        output.write_text(json.dumps(report, indent=1) + "\n", "utf-8")
