"""The finished cells of one size, in one JSON file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from spacy_admul.files.problems import reading_as
from spacy_admul.files.staging import staged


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
        """A word class or a genre has F1 alone."""
        measured = (record["scores"].get(test, {}) for record in self.of(keys))
        return [scores[metric] for scores in measured if metric in scores]

    def _read(self) -> dict[str, Any]:
        with reading_as("JSON", str(self._path)):
            return json.loads(self._path.read_bytes()) if self._path.is_file() else {}
