"""The files that a run leaves: checked before it starts, and written when it ends."""

import json
import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_admul.analysis.concordance import write_concordance
from spacy_admul.errors import AdmulError
from spacy_admul.files.folders import PARTIAL_SUFFIX, RUN_SUFFIX, beside
from spacy_admul.files.problems import require_extra
from spacy_admul.files.staging import check_replaceable, staged
from spacy_admul.jobs.batch import TOKEN_SUFFIXES
from spacy_admul.jobs.checkpoint import Checkpoint
from spacy_admul.reading import docbin_parts
from spacy_admul.records.record import RecordFile
from spacy_admul.tables.table import TABLE_SUFFIXES

OUTPUT_SUFFIXES = (".jsonl", ".parquet", *TABLE_SUFFIXES, ".html", *TOKEN_SUFFIXES)


@dataclass(frozen=True)
class Outputs:
    results: Path | None = None
    summary: Path | None = None
    by: Sequence[str] = ()

    @property
    def suffix(self) -> str | None:
        return self.results.suffix.lower() if self.results else None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.results, self.summary) if path]

    def check(self, inputs: Sequence[Path]) -> None:
        """Refuse now what would otherwise fail at the end, or cost the user a file."""
        if self.results and self.suffix not in OUTPUT_SUFFIXES:
            raise AdmulError(
                f"The extension of {self.results} picks the format, and is one of "
                f"{', '.join(OUTPUT_SUFFIXES)}."
            )
        if self.summary and self.summary.suffix.lower() not in TABLE_SUFFIXES:
            raise AdmulError(f"--summary writes a table: one of {', '.join(TABLE_SUFFIXES)}.")
        if self.by and not self.summary and self.suffix != ".html":
            raise AdmulError(
                "--by groups a summary or a report. Add --summary FILE or -o FILE.html."
            )
        if self.results and self.summary and self.results.resolve() == self.summary.resolve():
            raise AdmulError("-o and --summary need different files.")
        if self.suffix == ".parquet":
            require_extra("pyarrow", "parquet", "Writing Parquet")
        for path in [*self.paths, *(beside(path, RUN_SUFFIX) for path in self.paths)]:
            if not path.parent.is_dir():
                raise AdmulError(f"Can't write {path}: there is no folder {path.parent}.")
            if path.exists() and any(map(path.samefile, inputs)):
                raise AdmulError(f"{path} is an input, and won't be overwritten. Use another name.")
            if path.exists() and not path.is_file():
                raise AdmulError(f"Can't write {path}: it isn't a regular file.")
            if not all(os.access(p, os.W_OK) for p in (path.parent, path) if p.exists()):
                raise AdmulError(f"Can't write {path}: it or its folder is read-only.")
            check_replaceable(path)
            partial = beside(path, PARTIAL_SUFFIX)
            if partial.exists() and any(p.resolve().parent == partial.resolve() for p in inputs):
                raise AdmulError(f"{partial} holds an input, and this run would work in it.")

    def write(self, checkpoint: Checkpoint, run: dict[str, Any]) -> None:
        """No earlier file is replaced until every new one is complete."""
        records = RecordFile(checkpoint.records)
        with ExitStack() as drafts:

            def open_draft(path: Path) -> Path:
                description = drafts.enter_context(staged(beside(path, RUN_SUFFIX)))
                description.write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")
                return drafts.enter_context(staged(path))

            if self.summary:
                from spacy_admul.analysis.summary import write_summary

                write_summary(records, open_draft(self.summary), self.by)
            # Opened last, so put in place first: a summary that is open in Excel can't cost them.
            if self.results:
                self._write_results(checkpoint, open_draft(self.results))

    def _write_results(self, checkpoint: Checkpoint, draft: Path) -> None:
        records = RecordFile(checkpoint.records)
        if self.suffix == ".jsonl":
            shutil.copyfile(checkpoint.records, draft)
        elif self.suffix == ".conllu":
            shutil.copyfile(checkpoint.tokens, draft)
        elif self.suffix == ".spacy":
            docbin_parts.merge_parts(checkpoint.tokens, draft)
        elif self.suffix == ".parquet":
            from spacy_admul.records.parquet import write_records

            write_records(records, draft)
        elif self.suffix == ".html":
            from spacy_admul.report.html import write_report

            write_report(records, draft, self.by)
        else:
            write_concordance(records, draft)
