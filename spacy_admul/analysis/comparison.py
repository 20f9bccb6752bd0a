"""The table of `--compare`: each group against the rest, or each topic against other sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from spacy_admul.analysis.concordance import contexts
from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.counting import Items, numbered, ranks
from spacy_admul.analysis.designs import Pieces, design_for
from spacy_admul.analysis.effects import effects
from spacy_admul.analysis.intervals import MIN_UNITS, summed
from spacy_admul.analysis.options import SEED
from spacy_admul.analysis.permutation import PermutationTest, family_p_and_q
from spacy_admul.analysis.summary import NO_TEXT, per_1000
from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note

KINDS = ("all", "domain", "lemma")
COLUMNS = (
    *("about", "kind", "item", "group", "n_units", "n", "n_words", "per_1000", "n_texts"),
    *("rest_n", "rest_n_words", "share", "log_ratio", "ci_low", "ci_high", "log_likelihood"),
    *("p", "q", "example"),
)


def compare_groups(
    corpus: Corpus, units: np.ndarray, groups: pl.Series, strata: Sequence[pl.Series]
) -> pl.DataFrame:
    is_named = (groups != "").to_numpy()
    note("text", "left out of the comparison, as its group is blank", count=int((~is_named).sum()))
    group = ranks(groups)
    first = np.flatnonzero(is_named)[numbered(group[is_named])[1]]
    if len(first) < 2:
        raise AdmulError(
            f"--compare needs two groups or more in the first --by column, which has {len(first)}."
        )
    stratum = numbered(0 * group, *map(ranks, strata))[0]
    items = Items(corpus.marks, KINDS[1:])
    tables = []
    for topic in ["", *corpus.topics]:
        marks, words = corpus.marks_about(topic), corpus.words_about(topic)
        docs = marks["doc"].to_numpy()
        used = is_named & (words > 0)
        texts = Pieces(used, units, stratum, words, items.count(marks, docs, len(words)))[used]
        sides = {groups[int(at)]: group == group[at] for at in first}
        contrasts = (
            (name, replace(texts, member=side[used]), side[docs]) for name, side in sides.items()
        )
        tables.append(_compare(corpus, topic, items, marks, texts, contrasts, by_group=True))
    return pl.concat(tables)


def compare_topics(corpus: Corpus, units: np.ndarray) -> pl.DataFrame:
    sentences = corpus.require_sentences("--about")
    doc, words = sentences["doc"].to_numpy(), sentences["n_words"].to_numpy().astype(np.int64)
    items, sentence = Items(corpus.marks, KINDS[1:]), corpus.sentence_rows(corpus.marks)
    counts = items.count(corpus.marks, sentence, len(doc))
    tables = []
    for topic, chosen in corpus.topics.items():
        used = (corpus.words_about(topic) > 0)[doc] & (words > 0)
        pieces = Pieces(chosen, units[doc], 0 * doc, words, counts)[used]
        contrasts = iter([(topic, pieces, chosen[sentence])])
        tables.append(_compare(corpus, topic, items, corpus.marks, pieces, contrasts))
    return pl.concat(tables)


def _compare(
    corpus: Corpus,
    topic: str,
    items: Items,
    marks: pl.DataFrame,
    everything: Pieces,
    contrasts: Iterator[tuple[str, Pieces, np.ndarray]],
    *,
    by_group: bool = False,
) -> pl.DataFrame:
    """One topic's rows. A contrast is a group's name, its pieces, and which `marks` are its own."""
    by_unit = summed(everything.unit, everything.unit.max(initial=0) + 1) @ everything.counts
    spread = np.bincount(by_unit.indices, minlength=items.names.height)
    tested = np.flatnonzero(spread >= MIN_UNITS)
    tested_counts = everything.counts[:, tested]
    uses = _uses(marks, items)
    tables: dict[str, pl.DataFrame] = {}
    tests: dict[str, PermutationTest] = {}
    mirrors: dict[str, str] = {}
    previous = ("", everything.member[:0])
    for name, pieces, is_own in contrasts:
        tables[name] = _figures(corpus, items, marks, uses, is_own, pieces)
        if not pieces.member.any():
            note("group", f"with no text{_about(topic)}", name)
            continue
        if np.array_equal(previous[1], ~pieces.member):
            mirrors[name] = previous[0]  # Two groups make one test.
            continue
        previous = name, pieces.member
        generator = np.random.default_rng(SEED)
        design = design_for(replace(pieces, counts=tested_counts), generator, whole=by_group)
        if len(tested) and design and design.can_show_a_difference():
            tests[name] = PermutationTest(design, generator)
        else:
            reason = f"with too few units to compare{_about(topic)}, so nothing can be shown"
            note("group" if by_group else "topic", reason, name)

    p, q = np.full((2, len(tests) + 1, items.names.height), np.nan)
    for kind in KINDS if tests else ():
        family = np.flatnonzero((items.names["kind"] == kind).to_numpy()[tested])
        if len(family):
            at = tested[family]
            p[:-1, at], q[:-1, at] = family_p_and_q(list(tests.values()), family)
    rows = {name: row for row, name in enumerate(tests)}
    for name, table in tables.items():
        row = rows.get(mirrors.get(name, name), -1)
        # Among many groups, most of a rare lemma's rows would be zeros.
        is_common = pl.Series(spread >= (MIN_UNITS if len(tables) > 2 else 1))
        is_listed = (pl.col("kind") == "domain") | (pl.col("n") > 0) | is_common
        tables[name] = table.with_columns(
            about=pl.lit(topic), group=pl.lit(name), p=p[row], q=q[row]
        ).filter((is_listed & (pl.col("n_words") > 0)) | (pl.col("kind") == "all"))
    return _finished(pl.concat(tables.values()))


def _uses(marks: pl.DataFrame, items: Items) -> tuple[np.ndarray, list[np.ndarray]]:
    """The rows of `marks`, the most vivid first, and each one's item of each kind."""
    keys = ["vividness", "novelty", "score"]
    order = marks.select(
        pl.arg_sort_by(keys, descending=True, nulls_last=True, maintain_order=True)
    )
    return order.to_series().to_numpy(), items.columns(marks)


def _figures(
    corpus: Corpus,
    items: Items,
    marks: pl.DataFrame,
    uses: tuple[np.ndarray, list[np.ndarray]],
    is_own: np.ndarray,
    pieces: Pieces,
) -> pl.DataFrame:
    order = uses[0][is_own[uses[0]]]
    docs = marks["doc"].to_numpy()[order]
    found = pl.concat(
        pl.DataFrame({"column": columns[order], "doc": docs, "row": order})
        .filter(pl.col("column") >= 0)
        .group_by("column")
        .agg(pl.col("row").first(), n_texts=pl.col("doc").n_unique())
        for columns in uses[1]
    ).sort("row")
    examples = [pl.Series([], dtype=pl.String)]
    for part, texts in corpus.with_texts(marks[found["row"]]):
        left, right = contexts(part, texts)
        examples.append(
            (left + " [" + part["word"].cast(pl.String) + "] " + right).str.strip_chars()
        )
    found = found.with_columns(example=pl.concat(examples))
    table = items.names.with_columns(
        **effects(pieces), column=pl.int_range(pl.len(), dtype=pl.Int32)
    )
    table = table.join(found, "column", "left", maintain_order="left")
    with np.errstate(divide="ignore", invalid="ignore"):
        n = table["n"].to_numpy()
        return table.with_columns(per_1000=per_1000(n / table["n_words"][0]), share=n / n[0])


def _finished(table: pl.DataFrame) -> pl.DataFrame:
    """The strongest findings of each kind come first."""
    has_text = pl.col("n_words") > 0
    return (
        table.fill_nan(None)
        .with_columns(
            pl.col("log_ratio", "ci_low", "ci_high").round(3) + 0.0,
            pl.col("log_likelihood").round(2),
            pl.col("p", "q", "share").round_sig_figs(4),
            n=pl.when(has_text).then("n"),
            n_texts=pl.col("n_texts").fill_null(0).cast(pl.Int64),
            example=pl.when(has_text)
            .then(pl.col("example").fill_null(""))
            .otherwise(pl.lit(NO_TEXT)),
        )
        .sort(
            ["kind", "q", "p", "log_likelihood", "item", "log_ratio"],
            descending=[False, False, False, True, False, True],
            nulls_last=True,
            maintain_order=True,
        )
        .select(COLUMNS)
    )


def _about(topic: str) -> str:
    return f" about {topic}" if topic else ""
