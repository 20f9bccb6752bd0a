"""The `train` command."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.options import Device, Encoding, LabelledData
from spacy_admul.errors import AdmulError


def train(
    inputs: LabelledData,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the weights.")],
    start: Annotated[
        str | None, typer.Option(help="Go on from fast (the default), accurate or a folder.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="Start afresh from this Hugging Face encoder instead.")
    ] = None,
    lang: Annotated[str | None, typer.Option(help="The texts' language, if not English.")] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the data; the best is kept.")] = 4,
    learn_rate: Annotated[
        float | None, typer.Option(min=0, help="By default 5e-5, or 2e-4 for accurate.")
    ] = None,
    dev_share: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share of the sentences to hold out.")
    ] = 0.2,
    device: Device = "auto",
    seed: Annotated[int, typer.Option(min=0, help="For the split and the training order.")] = 0,
    encoding: Encoding = "utf-8",
) -> None:
    """Train weights on your own labelled data."""
    if start and encoder:
        raise AdmulError("Give either --start or --encoder, not both.")
    from spacy_admul.corpora.user.labelled_files import read_labelled
    from spacy_admul.evaluation.scores import with_interval
    from spacy_admul.files.decoding import Decoding
    from spacy_admul.training.own_data import Recipe, train_weights

    start = None if encoder else start or "fast"
    recipe = Recipe(start, encoder, lang, epochs, learn_rate, dev_share, device, seed)
    result = train_weights(read_labelled(*inputs, decoding=Decoding(encoding)), recipe, output)
    typer.echo(f"Trained on {result['n_train']:,} sentences, and held out {result['n_dev']:,}.")
    for moment in ("before", "after"):
        if moment in result:
            typer.echo(f"F1 on those held out, {moment}: {with_interval(result[moment], 'f1')}")
    typer.echo(
        f"The epoch and the threshold ({result['threshold']}) were chosen on them, so that score "
        f"is on the high side.\nUse the weights with --weights {output}"
    )
