"""Knowing our own results, which are for `analyse` and not for tagging again."""

from contextlib import suppress

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping
from spacy_admul.files.folders import RUN_SUFFIX, beside
from spacy_admul.reading.entries import Entry, Source

_RECORD_KEYS = {"n_words", "n_metaphors", "metaphors"}


def refuse_findings(source: Source) -> None:
    """A table or a report that has our description beside it."""
    is_finding = source.format in ("csv", "tsv", "xlsx", "html")
    if is_finding and source.path and beside(source.path, RUN_SUFFIX).exists():
        raise AdmulError(
            f"{source.name} was written by spacy-admul. For other tables, run "
            "`spacy-admul analyse` on results saved as .jsonl or .parquet. To tag a column of it, "
            "use --text-column."
        )


def refuse_records(first: Entry) -> None:
    """`first` is a source's first entry."""
    columns = {}
    if first.source.format in ("jsonl", "json", "parquet"):
        # Its notes and faults come up when it is parsed for good.
        with keeping(), suppress(AdmulError):
            columns = first.parse().meta
    if columns.keys() >= _RECORD_KEYS:
        raise AdmulError(
            f"{first.source.name} holds results of `predict`. To count, list or compare them, use "
            "`spacy-admul analyse`. To tag their texts again, add --text-column text."
        )
