"""What a user changes in the marks: a table of domains, and an edited concordance."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from spacy_admul.analysis.corpus import Corpus, positions
from spacy_admul.analysis.correction_rows import Correction, read_corrections
from spacy_admul.analysis.question import Options
from spacy_admul.analysis.text_finder import TextFinder, id_keys, is_same_word
from spacy_admul.analysis.uses import PLACES, unmarked_uses
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note
from spacy_admul.files.chunks import batched
from spacy_admul.lexical.scripts import UNSPACED_LETTERS
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.word_classes import CONTENT_CLASSES

_ROWS_AT_ONCE = 50_000
_INSIDE_WORD = re.compile(rf"[^\W\d_{UNSPACED_LETTERS}](?!n['’]t)[^\W\d_{UNSPACED_LETTERS}]")


def with_domains(marks: pl.DataFrame, table: WordLabels | None) -> pl.DataFrame:
    """As in the pipeline, a function word has no domain."""
    if table is None:
        return marks
    keys = ["word", "lemma", "pos"]
    words = marks.lazy().select(keys).unique().collect(engine="streaming")
    labels = [
        next(iter(table.get(word, lemma, pos or "")), None)
        if not pos or pos in CONTENT_CLASSES
        else None
        for word, lemma, pos in words.iter_rows()
    ]
    listed = words.with_columns(own=pl.Series(labels, dtype=pl.Categorical)).drop_nulls("own")
    joined = marks.lazy().join(listed.lazy(), keys, "left", nulls_equal=True, maintain_order="left")
    domains = joined.select(domain=pl.coalesce("own", "domain")).collect(engine="streaming")
    return marks.with_columns(domains)


def corrected(corpus: Corpus, options: Options, table: WordLabels | None) -> tuple[Corpus, int]:
    """The corpus after the user's domains and then the corrections, and the number of marks that
    the corrections changed."""
    marks = with_domains(corpus.marks, table)
    if not options.corrections:
        return replace(corpus, marks=marks), 0
    rejected, vivid, added, domains = [], [], [], {}
    for doc, at, word, row in _edits(corpus, options):
        domain = " ".join(row.domain.upper().split())
        if at is None and row.keep:
            added.append(
                (doc, row.start, row.end, word, row.lemma or None, row.pos or None, domain)
            )
        elif at is None and row.keep is None:
            place = f"{options.corrections}, row {row.line}"
            note("row", "passed over, with a domain for an unmarked word and no keep", place)
        elif at is not None and row.keep is False:
            rejected.append(at)
        elif at is not None:
            if row.keep and not row.was_counted and not marks["vivid"][at]:
                vivid.append(at)
            # A cell that the user didn't touch must not undo --domains.
            if domain not in ("", (corpus.marks["domain"][at] or "").upper(), marks["domain"][at]):
                domains[at] = domain
    number = pl.int_range(pl.len())
    marks = marks.with_columns(
        vivid=pl.col("vivid") | number.is_in(vivid),
        domain=pl.coalesce(
            number.replace_strict(domains, default=None, return_dtype=pl.Categorical), "domain"
        ),
    )
    if added:
        new = pl.DataFrame(added, PLACES | {"typed": pl.Categorical}, orient="row")
        new = with_domains(unmarked_uses(corpus, new, guess_domains=True), table).with_columns(
            vivid=True, domain=pl.when(pl.col("typed") != "").then("typed").otherwise("domain")
        )
        marks = pl.concat([marks, new.select(marks.columns)], rechunk=False)
    if added or rejected:
        order = np.argsort(positions(marks), kind="stable")
        marks = marks[order[~np.isin(order, rejected)]]
    return replace(corpus, marks=marks), len(added) + len({*rejected, *vivid, *domains})


def _edits(corpus: Corpus, options: Options) -> Iterator[tuple[int, int | None, str, Correction]]:
    """For each correction: its text, its row of the marks if it has one, and its word."""
    finder, marks = TextFinder(corpus.texts), corpus.marks
    starts, ends = positions(marks), positions(marks, "end")
    seen: dict[tuple[int, int], Correction] = {}
    text, text_of = "", None
    for row in _edited_rows(marks, finder, options):
        place = f"{options.corrections}, row {row.line}"
        doc = finder.find(row, place)
        if doc != text_of:
            text, text_of = corpus.texts["text"][doc], doc
        word, start, end = text[row.start : row.end], (doc << 32) + row.start, (doc << 32) + row.end
        at = int(np.searchsorted(ends, start, side="right"))
        overlaps = at < len(starts) and starts[at] < end
        is_mark = overlaps and (starts[at], ends[at]) == (start, end)
        is_free = not (overlaps or corpus.is_untagged[doc])
        is_word = is_mark or (is_free and _is_word(text, row.start, row.end))
        if not (is_word and is_same_word(word, row.word)):
            raise AdmulError(
                f"{place} matches no word: from {row.start} to {row.end}, the text {row.id!r} has "
                f"{word[:40]!r}{f', not {row.word!r}' if row.word else ''}. Take start and end "
                "from a concordance of these results; --all-uses lists unmarked words too."
            )
        earlier = seen.setdefault((doc, row.start), row)
        if earlier is row:
            yield doc, at if is_mark else None, word, row
        elif (earlier.keep, earlier.domain.upper()) != (row.keep, row.domain.upper()):
            raise AdmulError(f"{place} and row {earlier.line} disagree about {word!r}. Keep one.")


def _edited_rows(marks: pl.DataFrame, finder: TextFinder, options: Options) -> Iterator[Correction]:
    """Most rows of a concordance only repeat their mark, and are dropped in bulk."""
    known = marks.select("doc", "start", "end", "domain")
    for rows in batched(read_corrections(options), lambda row: 1, _ROWS_AT_ONCE):
        undecided = {n: row for n, row in enumerate(rows) if row.keep is None}
        typed = pl.DataFrame(
            [(n, row.start, row.end, row.domain) for n, row in undecided.items()],
            known.schema,
            orient="row",
        ).rename({"doc": "row"})
        typed = typed.with_columns(key=id_keys(row.id for row in undecided.values()))
        nearby = known.filter(np.isin(finder.keys, typed["key"])[known["doc"]])
        nearby = nearby.with_columns(key=finder.keys[nearby["doc"]])
        repeats = set(nearby.join(typed, ["key", "start", "end", "domain"])["row"])
        yield from (row for n, row in enumerate(rows) if n not in repeats)


def _is_word(text: str, start: int, end: int) -> bool:
    word = text[start:end]
    return (
        end <= len(text)
        and bool(re.fullmatch(r"['’]?[^\W_](?:\S*[^\s.,;:!?\"”)])?", word))
        and not any(_INSIDE_WORD.match(text, edge - 1) for edge in (start, end) if edge)
    )
