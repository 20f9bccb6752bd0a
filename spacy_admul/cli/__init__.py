"""The command line. Commands import their work when called, so that `--help` is quick."""

import gc
import sys
from typing import Annotated

import typer

from spacy_admul import __version__
from spacy_admul.cli import fetch, workflow
from spacy_admul.cli.analyse import analyse
from spacy_admul.cli.benchmark import benchmark
from spacy_admul.cli.check_gpu import check_gpu
from spacy_admul.cli.convert import convert
from spacy_admul.cli.evaluate import evaluate
from spacy_admul.cli.experiment import experiment
from spacy_admul.cli.paths import expanding_paths
from spacy_admul.cli.predict import predict
from spacy_admul.cli.sample import sample
from spacy_admul.cli.train import train
from spacy_admul.errors import AdmulError
from spacy_admul.files.problems import describe_os_error
from spacy_admul.records.terminal import printable

app = typer.Typer(
    help="Mark the metaphorical words in a text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"spacy-admul {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


_FINDING, _OWN_DATA, _PROJECT = "Find metaphors", "Check and train on your own data", "The project"
for _panel, _commands in {
    _FINDING: (predict, analyse),
    _OWN_DATA: (sample, evaluate, train, convert),
    _PROJECT: (experiment, benchmark, check_gpu),
}.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(expanding_paths(_command))
app.command("analyze", hidden=True)(expanding_paths(analyse))
app.add_typer(fetch.app, name="fetch", rich_help_panel=_FINDING)
app.add_typer(workflow.app, name="workflow", rich_help_panel=_PROJECT)


def main() -> None:
    # Importing torch and spaCy makes many lasting objects, which the collector would walk again
    # and again, and once more at exit.
    gc.set_threshold(50_000)
    try:
        app(prog_name="spacy-admul", windows_expand_args=False)
    except AdmulError as error:
        _fail(str(error))
    except OSError as error:
        _fail(describe_os_error(error))
    except MemoryError:
        _fail("The memory ran out. Close other programs, or split the input.")
    finally:
        gc.freeze()


def _fail(message: str) -> None:
    typer.echo(f"Error: {printable(message)}", err=True)
    sys.exit(1)
