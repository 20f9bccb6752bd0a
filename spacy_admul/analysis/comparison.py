"""The table of `--compare`: each group against the rest, or each topic against other sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from spacy_admul.analysis.concordance import contexts
from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.counting import Items, numbered, ranks
from spacy_admul.analysis.designs import Portions, design_for, least_p
from spacy_admul.analysis.effects import effects
from spacy_admul.analysis.intervals import MIN_UNITS
from spacy_admul.analysis.permutation import PermutationTest, p_and_q
from spacy_admul.analysis.question import SEED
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
        texts = Portions(
            used, np.arange(len(words)), units, stratum, words, items.count(marks, docs, len(words))
        )[used]
        sides = {groups[int(at)]: group == group[at] for at in first}
        contrasts = (
            (name, replace(texts, member=side[used]), side[docs]) for name, side in sides.items()
        )
        tables.append(_compare(corpus, topic, items, marks, texts, contrasts, len(sides)))
    return pl.concat(tables)


def compare_topics(corpus: Corpus, units: np.ndarray) -> pl.DataFrame:
    sentences = corpus.require_sentences("--about")
    doc, words = sentences["doc"].to_numpy(), sentences["n_words"].to_numpy().astype(np.int64)
    items, sentence = Items(corpus.marks, KINDS[1:]), corpus.sentence_rows(corpus.marks)
    counts = items.count(corpus.marks, sentence, len(doc))
    tables = []
    for topic, chosen in corpus.topics.items():
        used = (corpus.words_about(topic) > 0)[doc] & (words > 0)
        portions = Portions(chosen, doc, units[doc], 0 * doc, words, counts)[used]
        contrasts = iter([(topic, portions, chosen[sentence])])
        tables.append(_compare(corpus, topic, items, corpus.marks, portions, contrasts))
    return pl.concat(tables)


def _compare(
    corpus: Corpus,
    topic: str,
    items: Items,
    marks: pl.DataFrame,
    everything: Portions,
    contrasts: Iterator[tuple[str, Portions, np.ndarray]],
    n_groups: int = 0,
) -> pl.DataFrame:
    """One topic's rows. A contrast is a group's name, its portions, and which `marks` it has."""
    spread = items.spread(everything.counts, everything.unit)
    tested = np.flatnonzero(spread >= MIN_UNITS)
    # The items of a kind stand together.
    kinds = items.names["kind"].gather(tested)
    families = [slice(at[0], at[-1] + 1) for k in KINDS if len(at := (kinds == k).arg_true())]
    tables: dict[str, pl.DataFrame] = {}
    tests: dict[str, list[PermutationTest]] = {}
    mirrors: dict[str, str] = {}
    previous = ("", everything.member[:0])
    for name, portions, is_own in contrasts:
        tables[name] = _figures(corpus, items, marks, is_own, portions)
        if not portions.member.any():
            note("group", f"with no text{_about(topic)}", name)
            continue
        if np.array_equal(previous[1], ~portions.member):
            mirrors[name] = previous[0]  # Two groups make one test.
            continue
        previous = name, portions.member
        if found := _tests(portions, tested, families, n_groups):
            tests[name] = found
        else:
            reason = f"with too few units to compare{_about(topic)}, so nothing can be shown"
            note("group" if n_groups else "topic", reason, name)

    p, q = np.full((2, len(tests) + 1, items.names.height), np.nan)
    for family, alike in zip(families, zip(*tests.values(), strict=True), strict=False):
        p[:-1, tested[family]], q[:-1, tested[family]] = p_and_q(list(alike))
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


def _tests(
    portions: Portions, tested: np.ndarray, families: list[slice], n_groups: int
) -> list[PermutationTest]:
    """One for each family, or none if there are too few units. A topic has no groups."""
    portions, generator = (
        replace(portions, counts=portions.counts[:, tested]),
        np.random.default_rng(SEED),
    )
    design = design_for(portions, generator, whole=n_groups > 0) if families else None
    if not (design and design.can_show_a_difference()):
        return []
    least = least_p(portions, design, whole=n_groups > 0)
    return [
        PermutationTest(
            replace(design, residuals=design.residuals[:, family]),
            least[family],
            len(least[family]) * (n_groups if n_groups > 2 else 1),
            generator,
        )
        for family in families
    ]


def _figures(
    corpus: Corpus, items: Items, marks: pl.DataFrame, is_own: np.ndarray, portions: Portions
) -> pl.DataFrame:
    table = items.names.with_columns(
        **effects(portions),
        n_texts=items.spread(portions.counts[portions.member], portions.text[portions.member]),
        example=_examples(corpus, items, marks, is_own),
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        n = table["n"].to_numpy()
        return table.with_columns(per_1000=per_1000(n / table["n_words"][0]), share=n / n[0])


def _examples(corpus: Corpus, items: Items, marks: pl.DataFrame, is_own: np.ndarray) -> pl.Series:
    """Each item's most vivid use among `is_own`; with weights that can't say, its most novel."""
    merit = marks.select(pl.coalesce("vividness", "novelty", "score", 1.0)).to_series().to_numpy()
    # One number orders the marks by merit, and then by place.
    rank = np.where(is_own, ((merit * 1e6).astype(np.int64) + 1 << 32) - np.arange(len(merit)), 0)
    best = np.zeros(items.names.height + 1, np.int64)
    for columns in items.columns(marks):
        np.maximum.at(best, columns, rank)
    found = np.flatnonzero(best[:-1])
    lines = [pl.Series([], dtype=pl.String)]
    for part, texts in corpus.with_texts(marks[-best[found] % (1 << 32)]):
        left, right = contexts(part, texts)
        right = (" " + right).str.replace(r"^ ([.,;:!?)’”])", "$1")
        lines.append((left + " [" + part["word"].cast(pl.String) + "]" + right).str.strip_chars())
    return pl.repeat("", items.names.height, eager=True).scatter(found, pl.concat(lines))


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
            example=pl.when(has_text).then("example").otherwise(pl.lit(NO_TEXT)),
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
