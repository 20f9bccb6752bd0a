"""The `fetch` commands."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.errors import AdmulError
from spacy_admul.places import SHIPPED_PREFIX

app = typer.Typer(
    help="Get a model, the idioms, the workflow or its corpora.", no_args_is_help=True
)


OfflineFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Make a weights folder that needs no network or cache."),
]


@app.command()
def accurate(to: OfflineFolder = None) -> None:
    """Download the encoder of `accurate` and convert it, ahead of its first use."""
    _fetch_encoder("accurate", to)


@app.command()
def multilingual(to: OfflineFolder = None) -> None:
    """Download the encoder of `multilingual` and convert it, ahead of its first use."""
    _fetch_encoder("multilingual", to)


def _fetch_encoder(name: str, to: Path | None) -> None:
    from spacy_admul.runtime.int8_cache import prepare
    from spacy_admul.runtime.weights import DESCRIPTION_FILE, Weights, name_for

    weights = Weights.load(SHIPPED_PREFIX + name)
    if to and (to / DESCRIPTION_FILE).exists() and Weights.load(to).digest != weights.digest:
        raise AdmulError(f"{to} already holds other weights. Choose a new folder.")
    prepare(weights, to)
    typer.echo(f"Ready. Use it with --weights {name_for(to) if to else name}", err=True)


@app.command()
def idioms() -> None:
    """Download SLIDE, the default lexicon of admul_idioms (CC BY-SA 3.0)."""
    from spacy_admul.corpora.published.assets import fetch_assets
    from spacy_admul.places import cache_folder
    from spacy_admul.training.project import project_folder

    fetch_assets(project_folder(), ["slide"], to=cache_folder())
    typer.echo("Ready. Use it with nlp.add_pipe('admul_idioms')", err=True)


@app.command()
def project(
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where to put them.")],
) -> None:
    """Copy project.yml and the configs, for `spacy project run`."""
    from spacy_admul.training.project import copy_project

    copy_project(to)
    typer.echo(f"Ready. In {to}, run: python -m spacy project run all", err=True)


@app.command()
def corpora(
    folders: Annotated[
        list[str] | None, typer.Argument(help="Folders of assets/ that project.yml lists.")
    ] = None,
    nltk: Annotated[list[str] | None, typer.Option(help="An NLTK corpus. Repeatable.")] = None,
) -> None:
    """In a project's folder: download and verify corpora, or copy them from $ADMUL_ASSETS."""
    from spacy_admul.corpora.published.assets import fetch_assets, fetch_nltk

    if not Path("project.yml").is_file():
        raise AdmulError("There is no project.yml here. Get one with `fetch project --to DIR`.")
    fetch_assets(Path(), folders or ([] if nltk else None))
    fetch_nltk(Path(), nltk or [])
