"""Finding what is wrong with a question before the tagging, as far as a stream allows."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from spacy_admul.analysis.correction_rows import read_corrections
from spacy_admul.analysis.grouping import LANGUAGE_COLUMN, GroupColumn, asks_for_language, is_domain
from spacy_admul.analysis.question import DOMAIN_COLUMN, Options
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping
from spacy_admul.files.plain_values import as_text
from spacy_admul.jobs.batch import Plan, Result
from spacy_admul.jobs.parsing import parse_texts
from spacy_admul.reading.entries import Entry
from spacy_admul.tables.word_table import read_word_labels

# Entries that are looked at wait in memory, and are parsed again for tagging.
AHEAD_CHARACTERS = 10_000_000
_AHEAD_SECONDS = 3
_ROW_OVERHEAD = 100


def check_tables(options: Options) -> None:
    with keeping():
        if options.domains:
            read_word_labels(options.domains, decoding=options.decoding)
        if options.corrections:
            deque(read_corrections(options), 0)


def check_columns(
    entries: Iterator[tuple[Entry, int]], plan: Plan, options: Options
) -> Iterator[tuple[Entry, int]]:
    """The same entries, after a look at the columns and dates of the first million words or so."""
    if not (options.by or options.unit):
        return entries
    held, rows, size, is_whole = [], [], 0, True
    started = time.monotonic()
    for entry, position in entries:
        held.append((entry, position))
        with keeping():
            texts = parse_texts([entry], plan, Result(position))
            rows += [{"id": text.id, **text.meta} for text in texts]
        size += entry.size + _ROW_OVERHEAD
        if size > AHEAD_CHARACTERS or time.monotonic() > started + _AHEAD_SECONDS:
            is_whole = False
            break
    if rows:
        with keeping():
            _check_rows(rows, options, is_whole)
    return chain(held, entries)


def _check_rows(rows: Sequence[Mapping[str, object]], options: Options, is_whole: bool) -> None:
    names = dict.fromkeys(chain.from_iterable(rows))
    if asks_for_language(options, names):
        names[LANGUAGE_COLUMN] = None
    ids = [as_text(row["id"]) for row in rows]
    asked = [("--by", spec) for spec in options.by if not is_domain(spec, names)]
    for option, spec in asked + ([("--unit", options.unit)] if options.unit else []):
        column = GroupColumn(spec)
        name = column.require(names, option)
        column.labels([as_text(row.get(name)) for row in rows], ids, is_whole=is_whole)


def check_outputs(settings: Mapping[str, object], options: Options) -> None:
    """`settings` are the detector's."""
    outputs = settings["outputs"]
    assert isinstance(outputs, list)
    if options.words == "vivid" and "vividness" not in outputs:
        raise AdmulError("--words vivid needs weights that have learned vividness. These haven't.")
    by_domain = DOMAIN_COLUMN in (spec.strip().casefold() for spec in options.by)
    if by_domain and not (options.domains or "domain" in outputs):
        raise AdmulError(
            f"--by {DOMAIN_COLUMN} needs weights that have learned domains, or a --domains table."
        )
