"""The page that sets the papers' tables beside ours."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from spacy_admul.experiments.pages import render
from spacy_admul.experiments.papers.grid import SIZES, Grid, Row
from spacy_admul.experiments.papers.results import Results
from spacy_admul.formats.problems import require_extra

_NOT_RUN = "not run"


def write_page(grid_file: Path, results_folder: Path, page: Path) -> None:
    """Every table at the `cpu` size, and those of the `paper` size that have been run."""
    sections = []
    for size in SIZES:
        results = Results(results_folder, size)
        grid = Grid(grid_file, size, results)
        for name, table in grid.tables.items():
            rows = list(grid.rows(name))
            finished = [bool(results.of(row.keys)) for row in rows]
            if size == "cpu" or any(finished):
                plot = f"{name}-{size}.svg" if table.get("plot") and all(finished) else None
                if plot:
                    _plot(rows, results, page.with_name(plot))
                lines = [line for row in rows for line in describe(row, results)]
                section = {"name": name, "size": size, "title": table.get("title", name)}
                sections.append(section | _as_table(lines) | {"plot": plot})
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(render("papers.md.jinja", sections=sections), "utf-8")


def describe(row: Row, results: Results) -> Iterator[dict[str, str]]:
    """A line for each set that the row is scored on, or one for its speed."""
    protocol, records = row.cells[0].protocol, results.of(row.keys)
    common = {"Row": row.label, "Encoder": _encoder(row, records), "Protocol": _protocol(row)}
    tests = dict.fromkeys([*row.published, *protocol.folds, *protocol.tests])
    if not tests:
        rates = [record["targets_per_second"] for record in records]
        yield common | {"Targets a second": f"{mean(rates):,.0f}" if rates else _NOT_RUN}
    for test in tests:
        line = common | {
            "Set": test,
            "The paper's F1": str(row.published.get(test, "")),
            "Our F1": _spread(results.f1(row.keys, test)),
        }
        if test in protocol.folds and protocol.choose_epoch:
            best = [record["best_epoch_on_test"][test] for record in records]
            line["Ours by the paper's rule"] = _spread(best)
        yield line


def _spread(scores: Sequence[float]) -> str:
    if not scores:
        return _NOT_RUN
    return f"{100 * mean(scores):.1f}" + (f" ± {100 * stdev(scores):.1f}" if scores[1:] else "")


def _encoder(row: Row, records: Sequence[dict[str, Any]]) -> str:
    config = row.cells[0].config
    planned = config["initialize"]["components"]["admul"]["encoder"] or "that of the weights"
    return (records[0]["encoder"] if records else planned).rpartition("/")[2]


def _protocol(row: Row) -> str:
    config, protocol = row.cells[0].config, row.cells[0].protocol
    unit = "targets" if config["corpora"]["train"].get("by_target") else "sentences"
    length = f"{protocol.steps} steps" if protocol.steps else f"{protocol.epochs} epochs"
    parts = [
        "one pass" if config["initialize"]["components"]["admul"].get("pair") is None else "pairs",
        f"batches of {config['training']['batcher']['size']} {unit}",
        f"best of {length} on dev" if protocol.choose_epoch else length,
    ]
    return ", ".join(parts + [f"{len(row.cells)} runs"] * (len(row.cells) > 1))


def _as_table(lines: list[dict[str, str]]) -> dict[str, Any]:
    """What all lines have in common is said once, above them."""
    columns = [name for name in lines[0] if any(line[name] for line in lines)]
    shared = {
        name: lines[0][name]
        for name in ("Encoder", "Protocol", "Set")
        if name in columns and len({line[name] for line in lines}) == 1
    }
    return {"shared": shared, "columns": [c for c in columns if c not in shared], "lines": lines}


def _plot(rows: Sequence[Row], results: Results, path: Path) -> None:
    require_extra("matplotlib", "plots", "A plot")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    (test,) = rows[0].cells[0].protocol.tests
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, group in groupby(rows, lambda row: row.name):
        points = [(*row.varied.values(), 100 * mean(results.f1(row.keys, test))) for row in group]
        axes.plot(*zip(*points, strict=True), marker="o", label=name)
    axes.set(xlabel="Weight in the loss", ylabel=f"F1 on {test}")
    axes.legend()
    # Without a date or random ids, the same results give the same file.
    with rc_context({"svg.hashsalt": "admul", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
