"""The command line. Commands import their work when called, so that `--help` is quick."""

import gc
import sys

import typer

from spacy_admul.cli import fetch, workflow
from spacy_admul.cli.benchmark import benchmark
from spacy_admul.cli.convert import convert
from spacy_admul.cli.evaluate import evaluate
from spacy_admul.cli.experiment import experiment
from spacy_admul.cli.predict import predict
from spacy_admul.cli.sample import sample
from spacy_admul.cli.train import train
from spacy_admul.errors import AdmulError

app = typer.Typer(
    help="Mark the metaphorical words in a text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


app.command()(predict)
app.command()(sample)
app.command()(evaluate)
app.command()(train)
app.command()(convert)
app.command()(experiment)
app.command()(benchmark)
app.add_typer(fetch.app, name="fetch")
app.add_typer(workflow.app, name="workflow")


def main() -> None:
    # Importing torch and spaCy makes many lasting objects, which the collector would walk again
    # and again, and once more at exit.
    gc.set_threshold(50_000)
    try:
        app(prog_name="spacy-admul")
    except (AdmulError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
    finally:
        gc.freeze()
