"""A run of `predict`, from its sources to its outputs."""

import io
import json
import logging
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_admul.errors import AdmulError
from spacy_admul.files.chunks import batched
from spacy_admul.files.problems import require_extra
from spacy_admul.jobs import provenance, tagging
from spacy_admul.jobs.checkpoint import Checkpoint, open_checkpoint
from spacy_admul.jobs.destinations import Outputs
from spacy_admul.jobs.progress import ProgressBar, report_counts
from spacy_admul.jobs.tagging import TOKEN_SUFFIXES, Batch, Plan, Result, Tagger
from spacy_admul.reading.entries import Entry, ReadOptions, Source
from spacy_admul.reading.metadata import MetaTable, NamePattern
from spacy_admul.reading.readers import read_entries
from spacy_admul.reading.sources import PARTIAL_SUFFIX, beside
from spacy_admul.records.terminal import highlight

logger = logging.getLogger(__name__)

# Even an empty row takes time and memory.
_ROW_OVERHEAD = 20


@dataclass(frozen=True)
class Job:
    sources: Sequence[Source]
    outputs: Outputs = field(default_factory=Outputs)
    reading: ReadOptions = field(default_factory=ReadOptions)
    detector: dict[str, Any] = field(default_factory=dict)
    match: str | None = None
    meta: Path | None = None
    meta_id_column: str | None = None
    name_pattern: str | None = None
    skip_bad: bool = False
    resume: bool = False
    cluster: str | None = None
    progress: bool | None = None


def run(job: Job) -> None:
    _check(job)
    plan = _plan(job)
    inputs = provenance.describe_inputs(job.sources) if job.outputs.paths else []
    entries = _positioned_entries(job)
    # A wrong column name should show before the model loads.
    entries = chain(list(islice(entries, 1)), entries)
    with ExitStack() as stack:
        checkpoint = _open_checkpoint(job.outputs, stack)
        tagger = stack.enter_context(_open_tagger(job.cluster, plan))
        if checkpoint is None:
            counts: Counter[str] = Counter()
            _consume(job, tagger.tag_all(_batches(entries)), counts)
        else:
            counts = _run_saved(job, tagger, entries, checkpoint, inputs)
    report_counts(counts, plan)


def _run_saved(
    job: Job,
    tagger: Tagger,
    entries: Iterator[tuple[Entry, int]],
    checkpoint: Checkpoint,
    inputs: list[dict[str, Any]],
) -> Counter[str]:
    settings = tagger.settings | _reading_settings(job)
    counts = checkpoint.start({**settings, "input files": inputs}, resume=job.resume)
    if counts["skipped"] and not job.skip_bad:
        raise AdmulError("Can't resume without --skip-bad, because rows have been skipped.")
    try:
        remaining = islice(entries, counts["read"], None)
        _consume(job, tagger.tag_all(_batches(remaining)), counts, checkpoint)
        settings |= {"skip_bad": job.skip_bad, "by": list(job.outputs.by)}
        job.outputs.write(checkpoint, provenance.describe_run(settings, inputs, counts))
    except BaseException:
        if job.outputs.results and checkpoint.has_work and _can_reread(job.sources):
            logger.warning("The work so far is saved. To go on from there, add --resume.")
        else:
            checkpoint.clear()
        raise
    checkpoint.clear()
    return counts


def _check(job: Job) -> None:
    # Standard input may be a file too, if the shell redirects it.
    read_paths = [s.path or Path("/dev/stdin") for s in job.sources if s.text is None]
    job.outputs.check([path for path in (*read_paths, job.meta) if path and path.exists()])
    if job.resume and not job.outputs.results:
        raise AdmulError("--resume needs the -o of the run that stopped.")
    if job.resume and not _can_reread(job.sources):
        raise AdmulError("--resume needs files: it can't check that a pipe is unchanged.")
    if job.cluster:
        require_extra("distributed", "cluster", "--cluster")


def _can_reread(sources: Sequence[Source]) -> bool:
    return all(s.text is not None or (s.path and s.path.is_file()) for s in sources)


def _plan(job: Job) -> Plan:
    try:
        match = None if job.match is None else re.compile(job.match, re.IGNORECASE)
    except re.error as error:
        raise AdmulError(f"--match {job.match!r} isn't a regular expression: {error}.") from None
    pattern = NamePattern(job.name_pattern) if job.name_pattern else None
    return Plan(
        detector=job.detector,
        match=match,
        meta=MetaTable(job.meta, job.meta_id_column, job.reading.decoding) if job.meta else None,
        path_columns={s.name: pattern.read(s) for s in job.sources} if pattern else {},
        skip_bad=job.skip_bad,
        token_suffix=job.outputs.suffix if job.outputs.suffix in TOKEN_SUFFIXES else None,
    )


def _reading_settings(job: Job) -> dict[str, Any]:
    reading = job.reading
    return {
        "encoding": reading.decoding.encoding,
        "encoding_errors": "replace" if reading.decoding.replace else "strict",
        "text_column": reading.text_column,
        "id_column": reading.id_column,
        "sheet": reading.sheet,
        "match": job.match,
        "meta_sha256": provenance.file_digest(job.meta) if job.meta else None,
        "meta_id_column": job.meta_id_column,
        "name_pattern": job.name_pattern,
    }


def _open_checkpoint(outputs: Outputs, stack: ExitStack) -> Checkpoint | None:
    if outputs.results:
        return stack.enter_context(open_checkpoint(beside(outputs.results, PARTIAL_SUFFIX)))
    if outputs.summary:
        return Checkpoint(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    return None


def _open_tagger(cluster: str | None, plan: Plan) -> AbstractContextManager[Any]:
    if cluster is None:
        return nullcontext(Tagger(plan))
    from spacy_admul.jobs.cluster import connect

    return connect(cluster, plan)


def _positioned_entries(job: Job) -> Iterator[tuple[Entry, int]]:
    before = 0
    for source in job.sources:
        for entry in read_entries(source, job.reading):
            yield entry, before + int(min(entry.progress, 1) * source.size)
        before += source.size


def _batches(entries: Iterable[tuple[Entry, int]]) -> Iterator[Batch]:
    for group in batched(entries, lambda p: p[0].size + _ROW_OVERHEAD, tagging.BATCH_CHARACTERS):
        yield Batch([entry for entry, _ in group], position=group[-1][1])


def _consume(
    job: Job, results: Iterable[Result], counts: Counter[str], checkpoint: Checkpoint | None = None
) -> None:
    """Save or print each result, and add it to `counts`."""
    highlighted = job.outputs.results is None and sys.stdout.isatty()
    show = False if highlighted else job.progress
    total = sum(source.size for source in job.sources)
    with ProgressBar(total, checkpoint.position if checkpoint else 0, show) as bar:
        for result in results:
            for problem in result.skipped:
                logger.warning(f"Skipped {problem}")
            if job.outputs.by and result.records and not counts["texts"]:
                from spacy_admul.analysis.summary import check_grouping

                check_grouping(json.loads(result.records.partition(b"\n")[0]), job.outputs.by)
            counts.update(result.counts)
            if checkpoint:
                checkpoint.add(result, counts)
            if job.outputs.results is None:
                _print(result.records, highlighted, job.sources)
            bar.advance(result)
    if counts["skipped"] and counts["skipped"] == counts["read"]:
        raise AdmulError("Every row is broken, so there is no result.")


def _print(records: bytes, highlighted: bool, sources: Sequence[Source]) -> None:
    if highlighted:
        with_id = len(sources) > 1 or sources[0].format != "text"
        lines = (highlight(json.loads(line), with_id=with_id) for line in io.BytesIO(records))
        records = "".join(f"{line}\n" for line in lines).encode(sys.stdout.encoding, "replace")
    sys.stdout.buffer.write(records)
    sys.stdout.buffer.flush()
