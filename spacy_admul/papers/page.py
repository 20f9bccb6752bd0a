"""The page that sets the papers' tables beside ours."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from spacy_admul.files.problems import require_extra
from spacy_admul.papers.grid import Grid, PlannedRow
from spacy_admul.papers.results import Results
from spacy_admul.papers.settings import SIZES, PublishedScores
from spacy_admul.training.markdown import render

_NOT_RUN = "not run"
_OTHER_METRICS = ("precision", "recall", "accuracy")


def write_page(grid_file: Path, results_folder: Path, page: Path) -> None:
    """Every table at the `cpu` size, and those of the `paper` size that have been run."""
    sections = []
    for size in SIZES:
        results = Results(results_folder, size)
        grid = Grid(grid_file, size, results)
        for name, table in grid.tables.items():
            rows = grid.rows(name)
            finished = [bool(results.of(row.keys)) for row in rows]
            if size == "cpu" or any(finished):
                plot = f"{name}-{size}.svg" if table.plot and all(finished) else None
                if plot:
                    _plot(rows, results, page.with_name(plot))
                lines = [line for row in rows for line in describe(row, results)]
                section = {"name": name, "size": size, "title": table.title or name}
                note = table.notes.get(size)
                sections.append(section | _as_table(lines) | {"plot": plot, "note": note})
    measured = results_folder / "word-lists.json"
    word_lists = json.loads(measured.read_bytes()) if measured.is_file() else None
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(render("papers.md.jinja", sections=sections, word_lists=word_lists), "utf-8")


def describe(row: PlannedRow, results: Results) -> Iterator[dict[str, str]]:
    """A line for each set that the row is scored on, or one for its speed."""
    protocol, records = row.cells[0].protocol, results.of(row.keys)
    common = {"Row": row.label, "Encoder": _encoder(row, records), "Protocol": _protocol(row)}
    tests = dict.fromkeys([*row.published, *protocol.folds, *protocol.tests])
    if not tests:
        rates = [record["targets_per_second"] for record in records]
        yield common | {"Targets a second": f"{mean(rates):,.0f}" if rates else _NOT_RUN}
    for test in tests:
        published = row.published.get(test, PublishedScores())
        line = common | {
            "Set": test,
            "The paper's F1": "" if published.f1 is None else str(published.f1),
            "Our F1": _spread(results.scores(row.keys, test)),
        }
        if test in protocol.folds and protocol.choose_epoch:
            best = [record["best_epoch_on_test"][test] for record in records]
            line["Ours by the paper's rule"] = _spread(best)
        theirs = [getattr(published, metric) for metric in _OTHER_METRICS]
        if any(theirs) and records:
            ours = [results.scores(row.keys, test, metric) for metric in _OTHER_METRICS]
            line["The paper's P / R / accuracy"] = " / ".join(str(x or "?") for x in theirs)
            line["Our P / R / accuracy"] = " / ".join(
                f"{100 * mean(scores):.1f}" if scores else "?" for scores in ours
            )
        yield line


def _spread(scores: Sequence[float]) -> str:
    if not scores:
        return _NOT_RUN
    return f"{100 * mean(scores):.1f}" + (f" ± {100 * stdev(scores):.1f}" if scores[1:] else "")


def _encoder(row: PlannedRow, records: Sequence[dict[str, Any]]) -> str:
    fresh = row.cells[0].config["initialize"]["components"]["admul"]
    name = records[0]["encoder"] if records else fresh["encoder"] or "that of the weights"
    return name.rpartition("/")[2] + (" with LoRA" if fresh.get("lora") else "")


def _protocol(row: PlannedRow) -> str:
    config, protocol = row.cells[0].config, row.cells[0].protocol
    unit = "targets" if config["corpora"]["train"].get("by_target") else "sentences"
    if protocol.steps:
        length = f"{protocol.steps} steps"
    elif protocol.epochs == 1:
        length = "1 epoch"
    else:
        length = f"{protocol.epochs} epochs"
        length = f"best of {length} on dev" if protocol.choose_epoch else length
    parts = [
        "one pass" if config["initialize"]["components"]["admul"].get("pair") is None else "pairs",
        f"batches of {config['training']['batcher']['size']} {unit}",
        length,
    ]
    return ", ".join(parts + [f"{len(row.cells)} runs"] * (len(row.cells) > 1))


def _as_table(lines: list[dict[str, str]]) -> dict[str, Any]:
    """What all lines have in common is said once, above them."""
    names = dict.fromkeys(name for line in lines for name in line)
    columns = [name for name in names if any(line.get(name) for line in lines)]
    shared = {
        name: lines[0][name]
        for name in ("Encoder", "Protocol", "Set")
        if name in columns and len({line.get(name) for line in lines}) == 1
    }
    return {"shared": shared, "columns": [c for c in columns if c not in shared], "lines": lines}


def _plot(rows: Sequence[PlannedRow], results: Results, path: Path) -> None:
    require_extra("matplotlib", "plots", "A plot")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    (test,) = rows[0].cells[0].protocol.tests
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, group in groupby(rows, lambda row: row.name):
        points = [
            (*row.varied.values(), 100 * mean(results.scores(row.keys, test))) for row in group
        ]
        axes.plot(*zip(*points, strict=True), marker="o", label=name)
    axes.set(xlabel="Weight in the loss", ylabel=f"F1 on {test}")
    axes.legend()
    # Without a date or random ids, the same results give the same file.
    with rc_context({"svg.hashsalt": "admul", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
