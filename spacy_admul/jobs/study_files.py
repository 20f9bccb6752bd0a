"""The files that a study is written to: checked before the work, and replaced when complete."""

import json
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_admul.analysis.question import Options
from spacy_admul.errors import AdmulError
from spacy_admul.files.folders import PARTIAL_SUFFIX, RUN_SUFFIX, beside
from spacy_admul.files.problems import require_extra
from spacy_admul.files.staging import check_replaceable, staged
from spacy_admul.records.record import RECORD_SUFFIXES, Record, write_records
from spacy_admul.tables.table import TABLE_SUFFIXES

if TYPE_CHECKING:
    from spacy_admul.analysis.study import Study

logger = logging.getLogger(__name__)

STUDY_SUFFIXES = (*RECORD_SUFFIXES, *TABLE_SUFFIXES, ".html")


@dataclass(frozen=True)
class Destinations:
    results: Path | None = None
    summary: Path | None = None
    compare: Path | None = None

    @property
    def suffix(self) -> str | None:
        return self.results.suffix.lower() if self.results else None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.results, self.summary, self.compare) if path]

    def check(self, options: Options, inputs: Sequence[Path], suffixes: Sequence[str]) -> None:
        """Refuse now what would otherwise fail at the end, or cost the user a file."""
        if self.results and self.suffix not in suffixes:
            raise AdmulError(
                f"The extension of {self.results} picks the format, and is one of "
                f"{', '.join(suffixes)}."
            )
        for option, path in (("--summary", self.summary), ("--compare", self.compare)):
            if path and path.suffix.lower() not in TABLE_SUFFIXES:
                raise AdmulError(f"{option} writes a table: one of {', '.join(TABLE_SUFFIXES)}.")
        if self.compare and not (options.by or options.about):
            raise AdmulError("--compare needs groups from --by, or topics from --about.")
        if options.all_uses and self.suffix not in TABLE_SUFFIXES:
            raise AdmulError("--all-uses lists words in a concordance. Add -o FILE.xlsx.")
        if len({path.resolve() for path in self.paths}) < len(self.paths):
            raise AdmulError("-o, --summary and --compare need different files.")
        if self.suffix == ".parquet":
            require_extra("pyarrow", "parquet", "Writing Parquet")
        for path in options.tables:
            if not path.is_file():
                raise AdmulError(f"There is no table {path}.")
        for path in [*self.paths, *(beside(path, RUN_SUFFIX) for path in self.paths)]:
            _check_writable(path, [*inputs, *options.tables])

    def check_use(self, options: Options) -> None:
        """Refuse an option that none of the outputs would show."""
        if self.summary or self.compare or self.suffix == ".html":
            return
        given = {
            "--by": options.by,
            "--unit": options.unit,
            "--about": options.about and self.suffix not in TABLE_SUFFIXES,
            "--corrections": options.corrections and self.suffix not in STUDY_SUFFIXES,
        }
        for option in filter(given.get, given):
            raise AdmulError(
                f"{option} would change none of the outputs. Add --summary FILE, "
                "--compare FILE or -o FILE.html."
            )


def _check_writable(path: Path, inputs: Sequence[Path]) -> None:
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


def open_draft(path: Path, run: Mapping[str, object], drafts: ExitStack) -> Path:
    """Where to write `path`. It, and `run` beside it, take their places when `drafts` closes."""
    note = drafts.enter_context(staged(beside(path, RUN_SUFFIX)))
    note.write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")
    return drafts.enter_context(staged(path))


def write_findings(
    study: Study,
    records: Iterable[Record],
    outputs: Destinations,
    run: Mapping[str, object],
    name: str,
) -> None:
    """`study` was made from `records`, and `name` is what a report calls them. No earlier file is
    replaced until every new one is whole."""
    from spacy_admul.analysis.saving import Amended
    from spacy_admul.analysis.table_files import with_selection, write_parts

    run, words = {**run, "methods": study.methods}, study.options.words
    with ExitStack() as drafts:
        if outputs.summary:
            draft = open_draft(outputs.summary, run, drafts)
            write_parts(draft, [with_selection(study.summary(), words)])
        if outputs.compare:
            draft = open_draft(outputs.compare, run, drafts)
            write_parts(draft, [with_selection(study.comparison, words)])
            q = study.comparison["q"]
            logger.info(
                f"Rows of {outputs.compare} with q under 0.05: {(q < 0.05).sum():,} of "
                f"{q.count():,} tested."
            )
        if outputs.results:
            draft = open_draft(outputs.results, run, drafts)
            if outputs.suffix in RECORD_SUFFIXES:
                write_records(Amended(records, study), draft)
            elif outputs.suffix == ".html":
                from spacy_admul.report.html import write_report

                write_report(study, draft, name=name, compare=bool(outputs.compare))
            else:
                write_parts(draft, study.concordance())


def log_counts(study: Study) -> None:
    texts = study.corpus.texts
    logger.info(
        f"Counted {study.selection}: {study.corpus.marks.height:,}. Words: "
        f"{texts['n_words'].sum():,}. Texts: {texts.height - study.corpus.is_untagged.sum():,}."
        + (f" Corrections: {study.n_corrections:,}." if study.options.corrections else "")
    )
