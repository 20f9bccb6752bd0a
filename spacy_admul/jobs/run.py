"""A run of `predict`, from its sources to its outputs."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_admul.analysis.question import Options
from spacy_admul.errors import AdmulError
from spacy_admul.files import account
from spacy_admul.files.chunks import batched
from spacy_admul.files.folders import PARTIAL_SUFFIX, beside
from spacy_admul.files.problems import require_extra
from spacy_admul.jobs import foresight, paraphrasing, provenance, tagging
from spacy_admul.jobs.batch import TOKEN_SUFFIXES, Batch, Plan, Result, Totals
from spacy_admul.jobs.checkpoint import Checkpoint, open_checkpoint
from spacy_admul.jobs.destinations import OUTPUT_SUFFIXES, write_outputs
from spacy_admul.jobs.earlier_results import refuse_findings, refuse_records
from spacy_admul.jobs.languages import language_code, unless_foreign
from spacy_admul.jobs.progress import ProgressBar, print_records, report_counts
from spacy_admul.jobs.study_files import Destinations
from spacy_admul.jobs.tagging import Tagger
from spacy_admul.lexical.spellings import normalised
from spacy_admul.reading.entries import Entry, ReadOptions, Source
from spacy_admul.reading.metadata import MetaTable, NamePattern
from spacy_admul.reading.readers import read_entries

logger = logging.getLogger(__name__)

# Even an empty row takes time and memory.
_ROW_OVERHEAD = 20


@dataclass(frozen=True)
class Job:
    sources: Sequence[Source]
    outputs: Destinations = field(default_factory=Destinations)
    analysis: Options = field(default_factory=Options)
    reading: ReadOptions = field(default_factory=ReadOptions)
    detector: dict[str, Any] = field(default_factory=dict)
    paraphrase: bool = False
    name: str = ""
    """What a report calls the corpus."""
    lang: str | None = None
    match: str | None = None
    meta: Path | None = None
    meta_id_column: str | None = None
    name_pattern: str | None = None
    skip_bad: bool = False
    resume: bool = False
    """Changes nothing, but refuses a run that could never be resumed."""
    restart: bool = False
    cluster: str | None = None
    progress: bool | None = None


def run(job: Job) -> None:
    _check(job)
    plan = _plan(job)
    inputs = provenance.describe_inputs(job.sources) if job.outputs.paths else []
    entries = _positioned_entries(job)
    # A wrong column name should show before the model loads.
    entries = chain(list(islice(entries, 1)), entries)
    entries = foresight.check_columns(entries, plan, job.analysis)
    totals = Totals()
    with ExitStack() as stack:
        stack.callback(account.current().update, totals.account)
        checkpoint = None
        if job.outputs.paths:
            folder = beside(job.outputs.paths[0], PARTIAL_SUFFIX)
            checkpoint = stack.enter_context(open_checkpoint(folder))
        tagger = stack.enter_context(_open_tagger(job.cluster, plan))
        foresight.check_outputs(tagger.settings, job.analysis)
        if checkpoint is None:
            _consume(job, tagger, entries, totals)
        else:
            settings = tagger.settings | _reading_settings(job) | {"named_lang": plan.lang}
            domains = plan.detector.get("domains")
            settings["domains_sha256"] = domains and provenance.file_digest(Path(domains))
            totals.update(_start(job, checkpoint, settings | {"input files": inputs}))
            with _keeping_work(checkpoint):
                _consume(job, tagger, entries, totals, checkpoint)
                settings |= {"skip_bad": job.skip_bad, "by": list(job.analysis.by)}
                described = provenance.describe_run(settings, inputs, totals)
                write_outputs(checkpoint, job.outputs, job.analysis, described, job.name)
    report_counts(totals.counts)


def _start(job: Job, checkpoint: Checkpoint, identity: dict[str, Any]) -> Totals:
    totals = checkpoint.start(identity, restart=job.restart, can_resume=_can_reread(job.sources))
    if totals.counts["skipped"] and not job.skip_bad:
        raise checkpoint.refusal("it skipped broken rows. Add --skip-bad to go on.")
    if job.outputs.results is None:
        with checkpoint.records.open("rb") as records:
            for record in records:
                print_records(record, job.sources, job.analysis.words)
    return totals


@contextmanager
def _keeping_work(checkpoint: Checkpoint) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if checkpoint.has_work:
            logger.warning("The work so far is saved. Run the command again to go on from there.")
        raise
    checkpoint.clear()


def _check(job: Job) -> None:
    # Standard input may be a file too, if the shell redirects it.
    read_paths = [s.path or Path("/dev/stdin") for s in job.sources if s.text is None]
    inputs = [path for path in (*read_paths, job.meta) if path and path.exists()]
    job.outputs.check(job.analysis, inputs, OUTPUT_SUFFIXES)
    job.outputs.check_use(job.analysis)
    foresight.check_tables(job.analysis)
    for source in job.sources if job.reading.text_column is None else ():
        refuse_findings(source)
    if job.resume and job.restart:
        raise AdmulError(
            "--resume goes on from unfinished work, and --restart doesn't. Choose one."
        )
    if job.resume and not job.outputs.paths:
        raise AdmulError("--resume needs the -o of the run that stopped.")
    if job.resume and not _can_reread(job.sources):
        raise AdmulError("--resume needs files: it can't check that a pipe is unchanged.")
    if job.cluster:
        require_extra("distributed", "cluster", "--cluster")


def _can_reread(sources: Sequence[Source]) -> bool:
    return all(s.text is not None or (s.path and s.path.is_file()) for s in sources)


def _plan(job: Job) -> Plan:
    try:
        match = None if job.match is None else re.compile(normalised(job.match), re.IGNORECASE)
    except re.error as error:
        raise AdmulError(f"--match {job.match!r} isn't a regular expression: {error}.") from None
    pattern = NamePattern(job.name_pattern) if job.name_pattern else None
    return Plan(
        detector=job.detector | _marking_settings(job),
        paraphrase=paraphrasing.selection(job.analysis.words) if job.paraphrase else None,
        lang=None if job.lang is None else language_code(job.lang),
        match=match,
        meta=MetaTable(job.meta, job.meta_id_column, job.reading.decoding) if job.meta else None,
        path_columns={s.name: pattern.read(s) for s in job.sources} if pattern else {},
        skip_bad=job.skip_bad,
        token_suffix=job.outputs.suffix if job.outputs.suffix in TOKEN_SUFFIXES else None,
    )


def _marking_settings(job: Job) -> dict[str, str]:
    """The analysis's options that the detector applies. The others wait for the tagging to end."""
    settings = {"words": "content"} if job.analysis.words == "content" else {}
    if job.analysis.domains and job.outputs.suffix in (None, *TOKEN_SUFFIXES):
        settings["domains"] = str(job.analysis.domains.absolute())
    return settings


def _reading_settings(job: Job) -> dict[str, Any]:
    reading = job.reading
    return {
        "encoding": reading.decoding.encoding,
        "encoding_errors": "replace" if reading.decoding.replace else "strict",
        "text_column": reading.text_column,
        "id_column": reading.id_column,
        "sheet": reading.sheet,
        "lines": reading.lines,
        "match": job.match,
        "meta_sha256": provenance.file_digest(job.meta) if job.meta else None,
        "meta_id_column": job.meta_id_column,
        "name_pattern": job.name_pattern,
    }


def _open_tagger(cluster: str | None, plan: Plan) -> AbstractContextManager[Any]:
    if cluster is None:
        return nullcontext(Tagger(plan))
    from spacy_admul.jobs.cluster import connect

    return connect(cluster, plan)


def _positioned_entries(job: Job) -> Iterator[tuple[Entry, int]]:
    before = 0
    for source in job.sources:
        for number, entry in enumerate(read_entries(source, job.reading)):
            if number == 0 and job.reading.text_column is None:
                refuse_records(entry)
            yield entry, before + int(min(entry.progress, 1) * source.size)
        before += source.size


def _batches(entries: Iterable[tuple[Entry, int]], job: Job) -> Iterator[Batch]:
    size = tagging.BATCH_CHARACTERS // (paraphrasing.SLOWER if job.paraphrase else 1)
    for group in batched(entries, lambda p: p[0].size + _ROW_OVERHEAD, size):
        yield Batch([entry for entry, _ in group], position=group[-1][1])


def _consume(
    job: Job,
    tagger: Tagger,
    entries: Iterator[tuple[Entry, int]],
    totals: Totals,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Tag the entries that `totals` doesn't count yet, and save or print each result."""
    counts = totals.counts
    batches = _batches(islice(entries, counts["read"], None), job)
    results: Iterable[Result] = tagger.tag_all(batches)
    if not counts["words"]:
        results = unless_foreign(results, tagger.settings["lang"])
    show = False if job.outputs.results is None and sys.stdout.isatty() else job.progress
    total = sum(source.size for source in job.sources)
    with ProgressBar(total, checkpoint.position if checkpoint else 0, show) as bar:
        for result in results:
            for problem in result.skipped:
                logger.warning(f"Skipped {problem}")
            totals.update(result.totals)
            if checkpoint:
                checkpoint.add(result, totals)
            if job.outputs.results is None:
                print_records(result.records, job.sources, job.analysis.words)
            bar.advance(result)
    if counts["skipped"] and counts["skipped"] == counts["read"]:
        if checkpoint:
            checkpoint.clear()
        raise AdmulError("Every row is broken, so there is no result.")
