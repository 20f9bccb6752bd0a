"""A grid file as tables, rows and cells. A cell is one training run."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import product
from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config, set_dot_to_object
from thinc.api import Config

from spacy_admul.errors import AdmulError
from spacy_admul.experiments.papers.results import Results

SIZES = ("cpu", "paper")
_LAYOUT = {"anchors", "tables", "rows", "title", "note", "plot", *SIZES}
_OF_ROWS = {"published", "seeds", "first_folds", "vary", "best_of"}
# thinc's slanted triangular schedule divides by a tenth of the steps, rounded down.
_TRIAL_STEPS = 10


@dataclass(frozen=True)
class Protocol:
    """All that a run depends on besides its config."""

    epochs: int = 1
    # In place of epochs.
    steps: int | None = None
    # The share of the steps, if the schedule has a warm-up.
    warmup: float | None = None
    # The best on dev, or else the last.
    choose_epoch: bool = True
    tests: dict[str, str] = field(default_factory=dict)
    # A name for the held-out folds of the training set, and their number.
    folds: dict[str, int] = field(default_factory=dict)
    fold: int = 0
    submission: bool = False


@dataclass(frozen=True)
class Cell:
    config: Config
    protocol: Protocol

    @property
    def key(self) -> str:
        """The same run has the same key in every table, and a changed one has a new key."""
        text = json.dumps([self.config, asdict(self.protocol)], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def changed(self, settings: dict[str, Any]) -> "Cell":
        """Keys with a dot change the config, and the others the protocol."""
        config, protocol = self.config.copy(), {}
        for key, value in settings.items():
            if "." in key:
                try:
                    set_dot_to_object(config, key, json.loads(json.dumps(value)))
                except KeyError:
                    raise AdmulError(f"The config has no place for '{key}'.") from None
            elif key in {f.name for f in fields(Protocol)}:
                protocol[key] = value
            else:
                raise AdmulError(f"A grid has no setting '{key}'.")
        return Cell(config, replace(self.protocol, **protocol))

    def with_encoder(self, name: str) -> "Cell":
        """A run that goes on from trained weights keeps theirs."""
        is_fresh = self.config["initialize"]["components"]["admul"]["encoder"]
        return self.changed({"initialize.components.admul.encoder": name}) if is_fresh else self


@dataclass
class Row:
    """The runs whose scores are averaged: one for each seed and fold."""

    name: str
    varied: dict[str, Any]
    # By set, the paper's F1, or all of its metrics by name.
    published: dict[str, float | dict[str, float]]
    cells: list[Cell]

    @property
    def keys(self) -> list[str]:
        return [cell.key for cell in self.cells]

    @property
    def label(self) -> str:
        if len(self.varied) == 1:
            return ": ".join(map(str, [self.name, *self.varied.values()]))
        values = (f"{key.rpartition('.')[2]} {value}" for key, value in self.varied.items())
        return ", ".join([self.name, *values])


class Grid:
    """`seeds` and `encoder` replace the file's. A `trial` has a few steps of one cell a row."""

    def __init__(
        self,
        path: Path,
        size: str,
        results: Results,
        *,
        seeds: list[int] | None = None,
        encoder: str | None = None,
        trial: bool = False,
    ) -> None:
        if not path.is_file():
            raise AdmulError(f"There is no {path}. Get a project with `fetch project --to DIR`.")
        self._content: Any = srsly.read_yaml(path)
        if not isinstance(self._content, dict) or "tables" not in self._content:
            raise AdmulError(f"{path} has no `tables`.")
        self._folder, self._size, self._results = path.parent, size, results
        self._seeds, self._encoder, self._trial = seeds, encoder, trial
        self.tables: dict[str, Any] = self._content["tables"]

    def with_searches(self, names: list[str]) -> list[str]:
        """These tables, each after the search that it takes its settings from."""
        if unknown := [name for name in names if name not in self.tables]:
            raise AdmulError(f"There is no table '{unknown[0]}', only {', '.join(self.tables)}.")
        pairs = [(self.tables[name].get("best_of"), name) for name in names]
        return list(dict.fromkeys(name for pair in pairs for name in pair if name))

    def rows(self, table: str) -> Iterator[Row]:
        for name, row in self.tables[table]["rows"].items():
            settings: dict[str, Any] = {}
            for level in (self._content, self.tables[table], row):
                settings |= {k: v for k, v in level.items() if k not in _LAYOUT}
                settings |= level.get(self._size, {})
            if settings.get("best_of"):
                settings |= self._best(settings["best_of"])
            vary = settings.get("vary", {})
            for values in product(*vary.values()):
                varied = dict(zip(vary, values, strict=True))
                cells = self._cells(settings | varied)
                yield Row(name, varied, settings.get("published", {}), cells)

    def _cells(self, settings: dict[str, Any]) -> list[Cell]:
        changes = {key: value for key, value in settings.items() if key not in _OF_ROWS}
        base = Cell(load_config(self._folder / changes.pop("config")), Protocol()).changed(changes)
        if self._encoder:
            base = base.with_encoder(self._encoder)
        if self._trial:
            return [base.changed({"steps": _TRIAL_STEPS})]
        n_folds = settings.get("first_folds") or max(base.protocol.folds.values(), default=1)
        return [
            base.changed({"system.seed": seed, "fold": fold})
            for seed in self._seeds or settings.get("seeds", [0])
            for fold in range(n_folds)
        ]

    def _best(self, table: str) -> dict[str, Any]:
        """The varied settings of the best row so far."""
        scored = []
        for row in self.rows(table):
            (held_out,) = row.cells[0].protocol.folds
            if scores := self._results.scores(row.keys, held_out):
                scored.append((sum(scores) / len(scores), row.varied))
        return max(scored, key=lambda pair: pair[0])[1] if scored else {}
