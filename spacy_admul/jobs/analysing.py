"""A run of `analyse`, from saved results to their tables."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wasabi import table

from spacy_admul import __version__
from spacy_admul.analysis.question import Options
from spacy_admul.analysis.study import Study
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.folders import RUN_SUFFIX, beside
from spacy_admul.jobs.provenance import file_digest
from spacy_admul.jobs.study_files import STUDY_SUFFIXES, Destinations, log_counts, write_findings
from spacy_admul.records.record import RecordFiles
from spacy_admul.records.terminal import printable


def analyse(results: Sequence[Path], options: Options, outputs: Destinations) -> None:
    """With nothing to write, the rates are printed."""
    for n, path in enumerate(results):
        if not path.is_file():
            raise AdmulError(f"There is no file {path}. Name the results that `predict` wrote.")
        if any(map(path.samefile, results[:n])):
            raise AdmulError(f"{path} is named twice, and its texts would count twice.")
    outputs.check(options, results, STUDY_SUFFIXES)
    if outputs.paths:
        outputs.check_use(options)
    records = RecordFiles(results)
    study = Study(records, options, [run for path in results if (run := _run_of(path))])
    if outputs.paths:
        inputs = [{"id": p.name, "sha256": file_digest(p)} for p in (*results, *options.tables)]
        run = {"versions": {"spacy-admul": __version__}, "inputs": inputs}
        write_findings(study, records, outputs, run, ", ".join(path.stem for path in results))
    else:
        rates = study.summary() if options.by else study.rates()
        rows = [["" if c is None else printable(str(c)) for c in row] for row in rates.iter_rows()]
        header = list(map(printable, rates.columns))
        print(table(rows, header=header, divider=True, max_col=1000).strip("\n"))
    untagged = study.corpus.texts.filter(study.corpus.is_untagged)
    for id_, lang in untagged.select("id", "lang").iter_rows():
        note("text", "left out of the rates, being untagged", f"{id_}: {lang}")
    log_counts(study)


def _run_of(results: Path) -> dict[str, object] | None:
    with suppress(FileNotFoundError, ValueError):
        run = json.loads(beside(results, RUN_SUFFIX).read_bytes())
        return run if isinstance(run, dict) else None
    return None
