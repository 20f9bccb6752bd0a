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
from spacy_admul.files.account import Account
from spacy_admul.files.staging import staged, sync
from spacy_admul.jobs.batch import Result, Totals

logger = logging.getLogger(__name__)


class Checkpoint:
    """Results are appended first and counted after, so bytes beyond the count are dropped."""

    def __init__(self, folder: Path) -> None:
        self.records = folder / "records.jsonl"
        self.tokens = folder / "tokens"
        self._identity = folder / "identity.json"
        self._progress = folder / "progress.json"
        self._folder = folder
        self._can_resume = True
        self.position = 0

    def start(self, identity: dict[str, Any], *, restart: bool, can_resume: bool) -> Totals:
        """Returns the totals so far. `identity` holds everything that the results depend on."""
        if self.has_work and not restart:
            return self._resume(identity)
        if self.has_work:
            logger.info(f"Starting afresh, in place of the unfinished work in {self._folder}.")
        self._can_resume = can_resume
        self.clear()
        for path in self._spools:
            path.touch()
        _write_json(self._identity, identity)
        return Totals()

    def _resume(self, identity: dict[str, Any]) -> Totals:
        progress = self._saved_progress()
        if progress is None:
            raise self.refusal("some of it is missing or damaged.")
        saved = progress["identity"]
        if changed := [name for name in identity if identity[name] != saved.get(name)]:
            raise self.refusal(f"these have changed: {', '.join(changed)}. Put them back to go on.")
        for path, size in zip(self._spools, progress["sizes"], strict=True):
            os.truncate(path, size)
        self.position = progress["position"]
        logger.info(
            f"Resuming after {progress['counts']['read']:,} texts. --restart starts afresh."
        )
        return Totals(Counter(progress["counts"]), Account.from_json(progress["account"]))

    def refusal(self, reason: str) -> AdmulError:
        return AdmulError(
            f"{self._folder} holds an unfinished run that can't be resumed, because {reason} "
            "To throw it away and start afresh, add --restart."
        )

    def add(self, result: Result, totals: Totals) -> None:
        for path, data in zip(self._spools, (result.records, result.tokens), strict=True):
            if data:
                with path.open("ab") as file:
                    file.write(data)
        self.position = result.position
        if not self._can_resume:
            return
        sizes = [path.stat().st_size for path in self._spools]
        for path in self._spools:
            sync(path)
        progress = {"sizes": sizes, "counts": totals.counts, "position": self.position}
        _write_json(self._progress, progress | {"account": totals.account.to_json()})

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
        """With the identity. None if the files that it counts are gone or cut short."""
        with suppress(FileNotFoundError, ValueError):
            progress = json.loads(self._progress.read_bytes())
            sizes = zip(self._spools, progress["sizes"], strict=True)
            if all(p.stat().st_size >= size for p, size in sizes):
                return progress | {"identity": json.loads(self._identity.read_bytes())}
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
