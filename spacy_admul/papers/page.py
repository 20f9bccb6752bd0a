"""The page that sets the papers' tables beside ours."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

from spacy_admul.files.problems import require_extra
from spacy_admul.papers.claims import judge
from spacy_admul.papers.gains import MARGIN
from spacy_admul.papers.grid import Grid, PlannedRow, hash_of
from spacy_admul.papers.lines import Line, describe, describe_gains, describe_gradients
from spacy_admul.papers.results import Results
from spacy_admul.papers.settings import SIZES
from spacy_admul.places import DEFAULT_WEIGHTS
from spacy_admul.training.markdown import render


def write_page(grid_file: Path, results_folder: Path, page: Path) -> None:
    """The claims, each table that has results, and a list of the `cpu` size's other tables."""
    page.parent.mkdir(parents=True, exist_ok=True)
    sizes, sections, waiting = {}, [], []
    for size in SIZES:
        results = Results(results_folder, size)
        grid = Grid(grid_file, size, results)
        sizes[size] = grid, results
        for name, table in grid.tables.items():
            rows = grid.rows(name)
            section = {"name": name, "size": size, "title": table.title or name}
            finished = [bool(results.of(row.keys)) for row in rows]
            if any(finished) or any(results.stale(row.keys) for row in rows):
                plot = f"{name}-{size}.svg" if table.plot and all(finished) else None
                if plot:
                    _plot(rows, results, page.with_name(plot))
                tables = [
                    _as_table(line for row in rows for line in describe(row, results)),
                    _as_table(describe_gains(grid, name, results)),
                    _as_table(line for row in rows for line in describe_gradients(row, results)),
                ]
                note = table.notes.get(size)
                sections.append(section | {"tables": tables, "plot": plot, "note": note})
            elif rows and size == "cpu":
                waiting.append(section)
    measured = results_folder / "word-lists.json"
    word_lists = json.loads(measured.read_bytes()) if measured.is_file() else None
    text = render(
        "papers.md.jinja",
        claims=_as_table(judge(claim, sizes) for claim in grid.claims),
        margin=MARGIN,
        sections=sections,
        waiting=waiting,
        word_lists=word_lists,
        fast_hash=hash_of(DEFAULT_WEIGHTS) if word_lists else None,
    )
    page.write_text(text, "utf-8")


def _as_table(given: Iterable[Line]) -> dict[str, Any]:
    """What all lines have in common is said once, above them."""
    lines = list(given)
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
