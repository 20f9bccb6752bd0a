"""From a batch's entries to the texts that the user asked for, with their columns."""

from collections.abc import Iterator

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.jobs.batch import Plan, Result
from spacy_admul.lexical.spellings import normalised
from spacy_admul.reading.entries import Entry, Text
from spacy_admul.reading.metadata import add_columns

# The counts that the run's description keeps too, with their lines in the account.
_REASONS = {
    "skipped": ("broken row", "skipped"),
    "repaired": ("text", "had bad bytes, which were read as spaces"),
    "unmatched": ("text", "left out by --match"),
    "without_meta": ("text", "got blank columns, having no row in the --meta table"),
}


def parse_texts(entries: list[Entry], plan: Plan, result: Result) -> Iterator[Text]:
    def count(kind: str, place: str | None = None) -> None:
        result.totals.counts[kind] += 1
        note(*_REASONS[kind], place)

    for entry in entries:
        try:
            text = entry.parse()
        except AdmulError as error:
            if not plan.skip_bad:
                raise AdmulError(f"{error}\nTo go on past broken rows, use --skip-bad.") from None
            result.skipped.append(str(error))
            count("skipped", entry.source.name)
            continue
        if text.repaired:
            count("repaired", text.id)
        if plan.match and not plan.match.search(normalised(text.text)):
            count("unmatched")
            continue
        if plan.path_columns:
            add_columns(text, plan.path_columns[entry.source.name])
        if plan.meta:
            columns = plan.meta.find(text, entry.source)
            if columns is None:
                count("without_meta", text.id)
            add_columns(text, columns or plan.meta.blank)
        yield text
