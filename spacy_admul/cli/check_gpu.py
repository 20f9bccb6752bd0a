"""The `check-gpu` command."""

from typing import Annotated

import typer

from spacy_admul.cli.options import Device


def check_gpu(
    device: Device = "cuda",
    scale: Annotated[float, typer.Option(min=0, help="Multiplies the amounts of work.")] = 1.0,
    weights: Annotated[str | None, typer.Option(help="Check these weights instead.")] = None,
    encoder: Annotated[str | None, typer.Option(help="Give the peers this encoder.")] = None,
) -> None:
    """Check tagging, training and speed on a GPU. Large encoders are downloaded."""
    import torch

    from spacy_admul.benchmark.device_check import DeviceCheck, Finding
    from spacy_admul.benchmark.races import Bench
    from spacy_admul.benchmark.texts import read_sample
    from spacy_admul.runtime.hardware import device_name, resolve_device
    from spacy_admul.runtime.weights import SHIPPED

    bench = Bench([read_sample(None)], resolve_device(device), 3, scale, encoder, weights)
    typer.echo(f"{device_name(bench.device)}, torch {torch.__version__}")
    n_failed = 0
    for model in SHIPPED[:1] if weights else SHIPPED:
        check = DeviceCheck(bench, model)
        parts = [check.agreement, check.training, check.memory, check.speed]
        # It is trained and run as `accurate` is, but its own activations may not suit 16 bits.
        for part in parts[:1] if model == "multilingual" else parts:
            try:
                findings = list(part())
            except Exception as error:  # One run should show every fault.
                findings = [Finding(False, f"{type(error).__name__}: {error}")]
            for finding in findings:
                verdict = "ok" if finding.passed else "FAILED"
                typer.echo(f"{verdict:6} {weights or model}, {part.__name__}: {finding.text}")
                n_failed += not finding.passed
    if n_failed:
        typer.echo(f"{n_failed} of the checks failed.", err=True)
        raise typer.Exit(1)
