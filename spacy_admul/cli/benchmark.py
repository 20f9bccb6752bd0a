"""The `benchmark` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.options import Device


class Part(StrEnum):
    FAST = "fast"
    ACCURATE = "accurate"
    COMMAND = "command"
    START_UP = "start-up"
    TRAINING = "training"
    PROFILE = "profile"
    IDIOMS = "idioms"


def benchmark(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders to time on. By default, Python's own reference."),
    ] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Run this part. Repeatable.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Turns for each side.")] = 3,
    scale: Annotated[float, typer.Option(min=0, help="Multiplies the amounts of text.")] = 1.0,
    suffixes: Annotated[
        list[str] | None,
        typer.Option("--format", help="Time predict to this extension only. Repeatable."),
    ] = None,
    device: Device = "auto",
    weights: Annotated[str | None, typer.Option(help="Time these weights instead.")] = None,
    encoder: Annotated[str | None, typer.Option(help="Give the peers this encoder.")] = None,
) -> None:
    """Time us and Transformers in turns. The peers' encoders are downloaded (2.6 GB)."""
    import torch

    from spacy_admul.benchmark.profile import profile
    from spacy_admul.benchmark.races import Bench
    from spacy_admul.benchmark.texts import read_sample
    from spacy_admul.runtime.hardware import device_name, resolve_device, thread_count

    samples = [read_sample(path) for path in inputs or [None]]  # type: ignore[list-item]
    bench = Bench(samples, resolve_device(device), rounds, scale, encoder, weights)
    torch.set_num_threads(thread_count())
    typer.echo(f"{device_name(bench.device)}, {thread_count()} threads, medians of {rounds}\n")
    # The idioms need a lexicon that not everyone has fetched.
    parts = only or [part for part in Part if part != Part.IDIOMS]
    races = {
        Part.FAST: bench.tagging("fast"),
        Part.ACCURATE: bench.tagging("accurate"),
        Part.COMMAND: bench.command(suffixes),
        Part.TRAINING: bench.training(),
        Part.IDIOMS: bench.idioms(),
    }
    if races.keys() & parts:
        typer.echo(
            "| Work | Words a second | Peer | Its words a second | Ratio |\n" + "|---" * 5 + "|"
        )
    for race in (race for part in parts for race in races.get(part, ())):
        cells = race.work, f"{race.ours:,.0f}", race.peer_name, f"{race.peer:,.0f}"
        typer.echo(f"| {' | '.join(cells)} | {race.ratio:.{1 if race.ratio > 2 else 2}f} |")
    if Part.START_UP in parts:
        times = (f"{name} {seconds:.2f} s" for name, seconds in bench.start_up().items())
        typer.echo(f"\nAs whole processes: {', '.join(times)}.")
    if Part.PROFILE in parts:
        found = profile(bench.fresh_nlp("fast"), samples[0].texts)
        typer.echo(
            f"\nThe encoder alone takes {found['encoder_share']:.0%} of nlp.pipe's time. "
            f"It runs at {found['encoder_rate']:,.0f} GOP/s, "
            f"and one large matrix product at {found['matrix_rate']:,.0f}."
        )
