"""The work so far, kept in a folder beside the output so that a stopped run can go on."""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from spacy_admul.errors import AdmulError
from spacy_admul.files.staging import staged, sync
from spacy_admul.jobs.tagging import Result

logger = logging.getLogger(__name__)


class Checkpoint:
    """Results are appended first and counted after, so bytes beyond the count are dropped."""

    def __init__(self, folder: Path) -> None:
        self.records = folder / "records.jsonl"
        self.tokens = folder / "tokens"
        self._identity = folder / "identity.json"
        self._progress = folder / "progress.json"
        self.position = 0

    def start(self, identity: dict[str, Any], *, resume: bool) -> Counter[str]:
        """Returns the counts so far. `identity` holds everything that the results depend on."""
        progress = self._saved_progress()
        if resume and progress:
            saved = json.loads(self._identity.read_bytes())
            if changed := [name for name in identity if identity[name] != saved.get(name)]:
                raise AdmulError(
                    f"Can't resume, because these have changed: {', '.join(changed)}. "
                    "Put them back, or leave out --resume to start again."
                )
            for path, size in zip(self._spools, progress["sizes"], strict=True):
                os.truncate(path, size)
            self.position = progress["position"]
            logger.info(f"Resuming after {progress['counts']['read']:,} texts.")
            return Counter(progress["counts"])
        if resume:
            logger.warning("There is no unfinished run to resume, so this one starts afresh.")
        elif progress:
            logger.warning(
                "Starting afresh in place of an unfinished run, as --resume isn't given."
            )
        self.clear()
        for path in self._spools:
            path.touch()
        _write_json(self._identity, identity)
        return Counter()

    def add(self, result: Result, counts: Counter[str]) -> None:
        for path, data in zip(self._spools, (result.records, result.tokens), strict=True):
            if data:
                with path.open("ab") as file:
                    file.write(data)
        self.position = result.position
        sizes = [path.stat().st_size for path in self._spools]
        for path in self._spools:
            sync(path)
        progress = {"sizes": sizes, "counts": counts, "position": self.position}
        _write_json(self._progress, progress)

    @property
    def has_work(self) -> bool:
        return self._progress.exists()

    def clear(self) -> None:
        for path in (self._progress, self._identity, *self._spools):
            path.unlink(missing_ok=True)

    @property
    def _spools(self) -> tuple[Path, Path]:
        return self.records, self.tokens

    def _saved_progress(self) -> dict[str, Any] | None:
        """None also if the files that it counts are gone or cut short."""
        with suppress(FileNotFoundError, ValueError):
            progress = json.loads(self._progress.read_bytes())
            sizes = zip(self._spools, progress["sizes"], strict=True)
            if self._identity.exists() and all(p.stat().st_size >= size for p, size in sizes):
                return progress
        return None


@contextmanager
def open_checkpoint(folder: Path) -> Iterator[Checkpoint]:
    """Hold the folder against other runs, and remove it at the end unless it has work in it."""
    from filelock import FileLock, Timeout

    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AdmulError(f"Another run is writing {folder.with_suffix('')}.") from None
    checkpoint = Checkpoint(folder)
    try:
        yield checkpoint
    finally:
        is_spent = not checkpoint.has_work
        if is_spent:
            checkpoint.clear()
        lock.release()
        if is_spent:
            with suppress(OSError):
                Path(lock.lock_file).unlink(missing_ok=True)
                folder.rmdir()


def _write_json(path: Path, content: dict[str, Any]) -> None:
    with staged(path) as draft:
        draft.write_text(json.dumps(content), encoding="utf-8")
