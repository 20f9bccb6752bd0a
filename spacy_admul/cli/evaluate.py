"""The `evaluate` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.messages import messages
from spacy_admul.cli.options import (
    BadBytes,
    Device,
    Encoding,
    EncodingErrors,
    LabelledData,
    Sheet,
    option,
    to_decoding,
)
from spacy_admul.errors import AdmulError
from spacy_admul.places import DEFAULT_WEIGHTS


@messages()
def evaluate(
    inputs: LabelledData,
    weights: Annotated[
        str,
        option("Model", "NAME", "fast, accurate, multilingual, or a folder."),
    ] = DEFAULT_WEIGHTS,
    output: Annotated[
        Path | None, option("Output", "OUT", "Also write the scores as JSON.", "--output", "-o")
    ] = None,
    by: Annotated[
        list[str] | None, option("Output", "COLUMN", "Also score by this. Repeatable.")
    ] = None,
    threshold: Annotated[
        float | None, option("Model", "SCORE", "By default, the weights' own.")
    ] = None,
    words: Annotated[str, option("Model", "KIND", "all, or mark only content or vivid.")] = "all",
    lang: Annotated[
        str | None, option("Input", "CODE", "The texts' language. By default, it is found.")
    ] = None,
    device: Device = "auto",
    precision: Annotated[
        str, option("Model", "NAME", "auto, or float32 for the reference.")
    ] = "auto",
    encoding: Encoding = "utf-8",
    encoding_errors: EncodingErrors = BadBytes.STRICT,
    sheet: Sheet = None,
) -> None:
    """Score weights on labelled data, and coders against each other."""
    if output and output.suffix != ".json":
        raise AdmulError(f"{output} should end in .json.")
    from spacy_admul.coding.sheet import is_sheet
    from spacy_admul.corpora.user.labelled_files import labelled_files, read_labelled
    from spacy_admul.evaluation import agreement, answers, running, scores
    from spacy_admul.files.account import keeping, note
    from spacy_admul.files.staging import staged
    from spacy_admul.jobs.languages import check_named, language_code
    from spacy_admul.lexical.language import ANY_LANGUAGE, name_language
    from spacy_admul.pipeline.detector import detector_of, make_nlp
    from spacy_admul.records.terminal import printable
    from spacy_admul.runtime.weights import Weights

    decoding, columns = to_decoding(encoding, encoding_errors), by or []
    sentences = read_labelled(*inputs, decoding=decoding, sheet=sheet)
    with keeping():
        sheets = [file for file in labelled_files(inputs) if is_sheet(file, decoding, sheet)]
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
    lang, own = lang and language_code(lang), Weights.load(weights).description.lang
    check_named(lang, own)
    if own == ANY_LANGUAGE and not lang:
        lang = name_language(" ".join(word for sentence in sentences for word in sentence.words))
    nlp = make_nlp(
        weights=weights,
        lang=lang,
        threshold=threshold,
        words=words,
        device=device,
        precision=precision,
    )
    report = scores.evaluate(running.outcomes_on(nlp, sentences), sentences, columns)
    report["settings"] = detector_of(nlp).describe()
    parts = [scores.format_evaluation(report)]
    if coded_outputs := {name for sentence in sentences for name in sentence.outputs}:
        report["outputs"] = answers.score_outputs(nlp, sentences)
        parts.append(answers.format_outputs(report["outputs"]))
        for name in sorted(coded_outputs - {x.name for x in detector_of(nlp).outputs}):
            note("coded output", "not scored, being unknown to these weights", name)
    if sheets:
        report["coders"] = agreement.coder_report(
            sheets, columns, lambda coded: running.marks_on(nlp, coded), decoding, sheet
        )
        parts.append(agreement.format_coder_report(report["coders"]))
    typer.echo(printable("\n\n".join(filter(None, parts))))
    if output:
        with staged(output) as draft:
            draft.write_text(json.dumps(report, indent=1) + "\n", "utf-8")
