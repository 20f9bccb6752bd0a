"""The `experiment` command."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from spacy_admul.cli.options import Device


def experiment(
    tables: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    size: Annotated[
        Literal["cpu", "paper"], typer.Option(help="cpu is reduced; paper is for a GPU.")
    ] = "cpu",
    row: Annotated[list[str] | None, typer.Option(help="Only this row. Repeatable.")] = None,
    seed: Annotated[
        list[int] | None, typer.Option(min=0, help="In place of the grid's seeds. Repeatable.")
    ] = None,
    grid: Annotated[Path, typer.Option(help="The grid file.")] = Path("configs/experiments.yml"),
    results: Annotated[Path, typer.Option(help="The folder of results.")] = Path("docs/results"),
    encoder: Annotated[str | None, typer.Option(help="In place of the grid's encoders.")] = None,
    trial: Annotated[
        bool, typer.Option("--trial", help="Ten steps of each row. No result is kept.")
    ] = False,
    device: Device = "auto",
) -> None:
    """In a project's folder: run the papers' experiments, or a grid of your own."""
    from spacy_admul.papers.cell import run_cell
    from spacy_admul.papers.grid import Grid
    from spacy_admul.papers.lines import describe, describe_gains, describe_gradients
    from spacy_admul.papers.results import Results

    with TemporaryDirectory() as scratch:
        finished = Results(Path(scratch) if trial else results, size)
        work = Path(scratch) if trial else Path("training", "experiments")
        plan = Grid(grid, size, finished, seeds=seed, encoder=encoder, trial=trial)
        chosen = plan.chosen(tables or [], row or [])
        for table, name in chosen:
            for planned in plan.rows(table, name):
                for cell in planned.cells:
                    if cell.key not in finished.records:
                        typer.echo(f"{table}: {planned.label}, in {work / cell.key}", err=True)
                        place = {"table": table, "row": planned.label, "fold": cell.protocol.fold}
                        finished.add(cell.key, place | run_cell(cell, work / cell.key, device))
                for line in describe(planned, finished):
                    _echo(line)
                for line in describe_gradients(planned, finished):
                    _echo(line)
        for table in dict(chosen):
            for line in describe_gains(plan, table, finished):
                _echo(line)


def _echo(line: dict[str, str]) -> None:
    typer.echo("; ".join(f"{key}: {value}" for key, value in line.items() if value))
