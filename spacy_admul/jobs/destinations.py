"""What a run of `predict` leaves: its results first, and then what is asked of them."""

import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

from spacy_admul.analysis.question import Options
from spacy_admul.errors import AdmulError
from spacy_admul.jobs.batch import TOKEN_SUFFIXES
from spacy_admul.jobs.checkpoint import Checkpoint
from spacy_admul.jobs.study_files import (
    STUDY_SUFFIXES,
    Destinations,
    log_counts,
    open_draft,
    write_findings,
)
from spacy_admul.reading import docbin_parts
from spacy_admul.records.record import RECORD_SUFFIXES, RecordFiles, write_records

OUTPUT_SUFFIXES = (*STUDY_SUFFIXES, *TOKEN_SUFFIXES)


def write_outputs(
    checkpoint: Checkpoint,
    outputs: Destinations,
    options: Options,
    run: Mapping[str, object],
    name: str,
) -> None:
    """A fault in the analysis never costs the tagging. `name` is what a report calls the corpus."""
    saved = outputs.results if outputs.suffix in RECORD_SUFFIXES else None
    if outputs.results and (saved or outputs.suffix in TOKEN_SUFFIXES):
        _save(checkpoint, outputs.results, run)
        # Results are written again if the user's tables change them.
        outputs = outputs if saved and options.tables else replace(outputs, results=None)
    if not outputs.paths:
        return
    try:
        from spacy_admul.analysis.study import Study

        records = RecordFiles([checkpoint.records])
        study = Study(records, options, [run])
        write_findings(study, records, outputs, run, name)
    except (AdmulError, OSError, MemoryError) as error:
        if not saved and checkpoint.has_work:
            raise
        if not saved:
            saved = _spare_name(outputs.paths[0])
            _save(checkpoint, saved, run)
        raise AdmulError(
            f"{str(error) or 'The memory ran out.'}\nThe tagged texts are saved. To ask again "
            f"without tagging: spacy-admul analyse {saved} …"
        ) from error
    if options.words == "vivid" or options.corrections:
        log_counts(study)


def _save(checkpoint: Checkpoint, path: Path, run: Mapping[str, object]) -> None:
    with ExitStack() as drafts:
        draft, suffix = open_draft(path, run, drafts), path.suffix.lower()
        if suffix == ".parquet":
            write_records(RecordFiles([checkpoint.records]), draft)
        elif suffix == ".spacy":
            docbin_parts.merge_parts(checkpoint.tokens, draft)
        else:
            shutil.copyfile(checkpoint.records if suffix == ".jsonl" else checkpoint.tokens, draft)


def _spare_name(output: Path) -> Path:
    names = (output.with_name(f"{output.stem}-results{n or ''}.jsonl") for n in count())
    return next(name for name in names if not name.exists())
