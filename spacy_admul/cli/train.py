"""The `train` command."""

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
def train(
    inputs: LabelledData,
    output: Annotated[
        Path, option("Output", "OUT", "A new folder for the weights.", "--output", "-o")
    ],
    start: Annotated[
        str | None,
        option(
            "Model", "NAME", "Go on from fast (the default), accurate, multilingual or a folder."
        ),
    ] = None,
    encoder: Annotated[
        str | None, option("Model", "NAME", "Start afresh from this Hugging Face encoder instead.")
    ] = None,
    lang: Annotated[
        str | None, option("Input", "CODE", "The texts' language, if not English.")
    ] = None,
    epochs: Annotated[
        int, option("Training", "N", "Passes over the data; the best is kept.", min=1)
    ] = 4,
    learn_rate: Annotated[
        float | None, option("Training", "RATE", "By default 5e-5, or 2e-4 for an adapter.", min=0)
    ] = None,
    dev_share: Annotated[
        float, option("Training", "SHARE", "The share of sentences to hold out.", min=0, max=0.9)
    ] = 0.2,
    device: Device = "auto",
    seed: Annotated[
        int, option("Training", "N", "For the split and the training order.", min=0)
    ] = 0,
    encoding: Encoding = "utf-8",
    encoding_errors: EncodingErrors = BadBytes.STRICT,
    sheet: Sheet = None,
) -> None:
    """Train weights on your own labelled data."""
    if start and encoder:
        raise AdmulError("Give either --start or --encoder, not both.")
    from spacy_admul.corpora.user.labelled_files import read_labelled
    from spacy_admul.evaluation.answers import format_outputs
    from spacy_admul.evaluation.scores import with_interval
    from spacy_admul.jobs.languages import language_code
    from spacy_admul.training.own_data import Recipe, train_weights

    lang = lang and language_code(lang)
    start = None if encoder else start or DEFAULT_WEIGHTS
    recipe = Recipe(start, encoder, lang, epochs, learn_rate, dev_share, device, seed)
    sentences = read_labelled(*inputs, decoding=to_decoding(encoding, encoding_errors), sheet=sheet)
    result = train_weights(sentences, recipe, output)
    typer.echo(f"Trained on {result['n_train']:,} sentences, and held out {result['n_dev']:,}.")
    for moment in ("before", "after"):
        if moment in result:
            typer.echo(f"F1 on those held out, {moment}: {with_interval(result[moment], 'f1')}")
            for line in format_outputs(result[moment]["outputs"]).splitlines():
                typer.echo(f"  {line}")
    typer.echo(
        f"The epoch and the threshold ({result['threshold']}) were chosen on them, so that score "
        f"is on the high side.\nUse the weights with --weights {result['weights']}"
    )
