"""The finished cells of one size, in one JSON file."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from filelock import FileLock

from spacy_admul.files.problems import reading_as
from spacy_admul.files.staging import staged
from spacy_admul.papers.settings import PROBE


class Results:
    def __init__(self, folder: Path, size: str) -> None:
        self._path = folder / f"{size}.json"
        self.records = self._read()

    def add(self, key: str, record: dict[str, Any]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        # Another process may be running other tables, on another GPU.
        with FileLock(self._path.with_suffix(".lock")), staged(self._path) as draft:
            self.records = self._read() | {key: record}
            lines = (f"{json.dumps(k)}: {json.dumps(r)}" for k, r in self.records.items())
            draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")

    def of(self, keys: Sequence[str]) -> list[dict[str, Any]]:
        """The records of all these cells, or none: a mean of some folds would mislead."""
        return [self.records[key] for key in keys] if set(keys) <= set(self.records) else []

    def scores(self, keys: Sequence[str], test: str, metric: str = "f1") -> list[float]:
        """A word class or a genre has F1 alone, and the probe has its one figure in F1's place.

        A single run's probe gives each of its folds.
        """
        if test == PROBE and metric == "f1":
            probes = [r["probe"]["after"] for r in self.of(keys) if "probe" in r]
            return probes[0] if len(probes) == 1 else list(map(mean, probes))
        measured = (record["scores"].get(test, {}) for record in self.of(keys))
        return [scores[metric] for scores in measured if metric in scores]

    def mean_by_epoch(self, keys: Sequence[str]) -> dict[int, float]:
        """F1 on the held-out folds."""
        runs = [record["fold_f1_by_epoch"] for record in self.of(keys)]
        return {int(epoch): mean(run[epoch] for run in runs) for epoch in (runs[0] if runs else ())}

    def stale(self, keys: Sequence[str]) -> list[str]:
        """The keys of the latest finished runs of these cells from other start weights."""
        settings = [key.partition("-")[0] for key in keys]
        for stored in reversed(self.records):
            first, dash, weights = stored.partition("-")
            others = [key + dash + weights for key in settings]
            if first == settings[0] and others != list(keys) and self.of(others):
                return others
        return []

    def _read(self) -> dict[str, Any]:
        with reading_as("JSON", str(self._path)):
            return json.loads(self._path.read_bytes()) if self._path.is_file() else {}
