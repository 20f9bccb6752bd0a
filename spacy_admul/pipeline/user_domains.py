"""The table that the setting `domains` names, which travels with a saved pipeline."""

import json
from pathlib import Path

from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.tables.word_table import read_word_labels

DOMAINS_FILE = "domains.json"


class UserDomains:
    def __init__(self, path: str) -> None:
        self._path = path
        # A missing file is no error yet: a saved pipeline brings its own copy.
        self._table = read_word_labels(Path(path)) if Path(path).exists() else None

    @property
    def table(self) -> WordLabels:
        if self._table is None:
            self._table = read_word_labels(Path(self._path))
        return self._table

    def to_bytes(self) -> bytes:
        return json.dumps({"path": self._path, "entries": self.table.entries}).encode()

    def restore(self, data: bytes) -> None:
        """The saved copy counts, unless the setting has been changed since."""
        saved = json.loads(data)
        if saved["path"] == self._path:
            self._table = WordLabels(saved["entries"])
