"""A grid file as tables, rows and cells. A cell is one training run."""

import hashlib
import json
from dataclasses import asdict, dataclass, fields, replace
from functools import cache, cached_property
from itertools import chain, product
from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config, set_dot_to_object
from thinc.api import Config

from spacy_admul.errors import AdmulError
from spacy_admul.files.problems import reading_as
from spacy_admul.papers.results import Results
from spacy_admul.papers.settings import (
    GridFile,
    Protocol,
    PublishedScores,
    RowSettings,
    TableSettings,
    mistakes_in,
)
from spacy_admul.places import DEFAULT_WEIGHTS
from spacy_admul.runtime.weights import Weights

# thinc's slanted triangular schedule divides by a tenth of the steps, rounded down.
FEWEST_STEPS = 10
# A new setting goes here, so that the records that users have stored keep their keys.
_KEYED_IF_USED = ("score_from_epoch", "train_share", "match_senses", "mechanism")


@dataclass(frozen=True)
class Cell:
    config: Config
    protocol: Protocol
    # Of the trained weights that it goes on from, if any.
    weights_hash: str | None = None

    @cached_property
    def key(self) -> str:
        """The same run has the same key in every table, and a changed one has a new key."""
        unused = {name: getattr(Protocol(), name) for name in _KEYED_IF_USED}.items()
        protocol = dict(item for item in asdict(self.protocol).items() if item not in unused)
        text = json.dumps([self.config, protocol], sort_keys=True)
        settings = hashlib.sha256(text.encode()).hexdigest()[:12]
        return f"{settings}-{self.weights_hash}" if self.weights_hash else settings

    @property
    def start_weights(self) -> str | None:
        if self.config["initialize"]["components"]["admul"].get("encoder"):
            return None
        return self.config.interpolate()["components"]["admul"].get("weights", DEFAULT_WEIGHTS)

    def changed(self, settings: dict[str, Any]) -> Cell:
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
        return Cell(config, replace(self.protocol, **protocol), self.weights_hash)

    def with_encoder(self, name: str) -> Cell:
        """A run that goes on from trained weights keeps theirs."""
        if self.start_weights:
            return self
        return self.changed({"initialize.components.admul.encoder": name})


def hash_of(weights: str) -> str:
    """As on the model cards."""
    return Weights.load(weights).digest[:16]


@dataclass
class PlannedRow:
    """The runs whose scores are averaged: one for each seed and fold."""

    name: str
    varied: dict[str, Any]
    published: dict[str, PublishedScores]
    cells: list[Cell]

    @property
    def keys(self) -> list[str]:
        return [cell.key for cell in self.cells]

    def published_f1(self, test: str) -> float | None:
        return self.published.get(test, PublishedScores()).f1

    @property
    def label(self) -> str:
        # A sweep of the config is named after what it varies; a plain key says so itself.
        if len(self.varied) == 1 and "." in next(iter(self.varied)):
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
        with reading_as("YAML", str(path)):
            content = srsly.read_yaml(path)
        with mistakes_in(str(path)):
            self._file = GridFile.model_validate(content)
        self._path, self._size, self._results = path, size, results
        self._seeds, self._encoder, self._trial = seeds, encoder, trial
        self._hash_of = cache(hash_of)
        self._made: dict[str, list[Cell]] = {}
        self.tables, self.claims = self._file.tables, self._file.claims

    def chosen(self, tables: list[str], rows: list[str]) -> list[tuple[str, str]]:
        """Each table and row that was asked for, after the search that it takes settings from."""
        if unknown := [name for name in tables if name not in self.tables]:
            raise AdmulError(f"There is no table '{unknown[0]}', only {', '.join(self.tables)}.")
        known = [(table, row) for table in tables or self.tables for row in self.tables[table].rows]
        names = {row for _, row in known}
        if unknown := [name for name in rows if name not in names]:
            raise AdmulError(f"There is no row '{unknown[0]}', only {sorted(names)}.")
        order = []
        for table, row in known:
            if not rows or row in rows:
                if search := self._settings(table, row).best_of:
                    order += [(search, name) for name in self._search(search).rows]
                order.append((table, row))
        order = list(dict.fromkeys(order))
        # Making the cells shows any mistake now, and not after hours.
        for table, row in order:
            self.rows(table, row)
        for table in dict(order):
            for name in chain.from_iterable(self.tables[table].gains):
                self.row(table, name)
        return order

    def rows(self, table: str, only: str | None = None) -> list[PlannedRow]:
        """A row of the file gives one for each combination of its varied settings."""
        rows = []
        best_of = cache(self._best)
        for name in [only] if only else self.tables[table].rows:
            settings = self._settings(table, name)
            if settings.skip:
                continue
            best = best_of(settings.best_of) if settings.best_of else {}
            for values in product(*settings.vary.values()):
                varied = dict(zip(settings.vary, values, strict=True))
                with mistakes_in(f"{self._path}, row '{name}' of '{table}'"):
                    changed = RowSettings.model_validate(settings.model_dump() | best | varied)
                    rows.append(PlannedRow(name, varied, changed.published, self._cells(changed)))
        return rows

    def row(self, table: str, name: str) -> PlannedRow | None:
        """The row that a claim or a gain names, unless this size skips it."""
        if table not in self.tables or name not in self.tables[table].rows:
            raise AdmulError(f"{self._path} compares the row '{name}' of '{table}', but has none.")
        rows = self.rows(table, name)
        if len(rows) > 1:
            raise AdmulError(f"{self._path} compares the row '{name}' of '{table}', which varies.")
        return rows[0] if rows else None

    def _settings(self, table: str, row: str) -> RowSettings:
        merged: dict[str, Any] = {}
        for level in (self._file, self.tables[table], self.tables[table].rows[row]):
            merged |= level.settings(self._size) if level else {}
        with mistakes_in(f"{self._path}, row '{row}' of '{table}'"):
            return RowSettings.model_validate(merged)

    def _cells(self, settings: RowSettings) -> list[Cell]:
        # Claims and gains name the same rows again and again.
        if (text := settings.model_dump_json()) not in self._made:
            self._made[text] = self._make_cells(settings)
        return self._made[text]

    def _make_cells(self, settings: RowSettings) -> list[Cell]:
        config = load_config(self._path.parent / settings.config)
        base = Cell(config, Protocol()).changed(settings.model_extra or {})
        if self._encoder:
            base = base.with_encoder(self._encoder)
        if base.start_weights:
            base = replace(base, weights_hash=self._hash_of(base.start_weights))
        if self._trial:
            return [base.changed({"steps": FEWEST_STEPS})]
        n_folds = max(base.protocol.folds.values(), default=1)
        return [
            base.changed({"system.seed": seed, "fold": fold})
            for seed in self._seeds or settings.seeds
            for fold in range(n_folds)[: settings.first_folds]
        ]

    def _search(self, name: str) -> TableSettings:
        rows = self.tables[name].rows if name in self.tables else {}
        settings = [self._settings(name, row) for row in rows]
        if not rows or any(s.best_of or not getattr(s, "folds", None) for s in settings):
            raise AdmulError(f"best_of needs another table, with `folds`, but names '{name}'.")
        return self.tables[name]

    def _best(self, table: str) -> dict[str, Any]:
        """The varied settings of the best row so far, and its best epoch if several are scored."""
        self._search(table)
        scored = []
        for row in self.rows(table):
            protocol = row.cells[0].protocol
            if protocol.score_from_epoch:
                by_epoch = self._results.mean_by_epoch(row.keys).items()
                scored += [(f1, row.varied | {"epochs": epoch}) for epoch, f1 in by_epoch]
            elif scores := self._results.scores(row.keys, *protocol.folds):
                scored.append((sum(scores) / len(scores), row.varied))
        return max(scored, key=lambda pair: pair[0])[1] if scored else {}
