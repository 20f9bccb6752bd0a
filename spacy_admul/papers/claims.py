"""A verdict on each of the papers' claims, from the stored results."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import mean

from spacy_admul.papers.gains import MARGIN, Gain, gain, gain_of_weights, published_gain
from spacy_admul.papers.grid import Grid, PlannedRow
from spacy_admul.papers.lines import NOT_RUN, Line, best_on_test, encoder_of
from spacy_admul.papers.results import Results
from spacy_admul.papers.settings import SIZES, Claim, Evidence

Sizes = Mapping[str, tuple[Grid, Results]]


@dataclass
class _Finding:
    ours: str
    holds: bool
    # What the figures themselves say of a claim that doesn't hold.
    shortfall: str = ""


def judge(claim: Claim, sizes: Sizes) -> Line:
    """The runs that are nearest to the paper's decide: by size, and then by the claim's tables."""
    line = {"Claim": claim.claim, "The paper": claim.published, "Ours": "", "Run on": ""}
    for size in reversed(SIZES):
        grid, results = sizes[size]
        for table in claim.tables:
            row = grid.row(table, claim.row)
            over = grid.row(table, claim.over) if claim.over else None
            if row is None or (claim.over and over is None):
                continue
            line["The paper"] = line["The paper"] or _published(row, over, claim.set)
            if over:
                found = _gain(row, over, claim.set, results)
            else:
                found = _score(row, claim.set, results)
            if found:
                evidence = (_evidence(each, claim.set, grid, results) for each in claim.evidence)
                causes = " ".join(filter(None, [found.shortfall, *evidence]))
                return line | {
                    "Ours": found.ours,
                    "Run on": f"[{encoder_of(row, results)}](#{table}-{size})",
                    "Verdict": "holds" if found.holds else "doesn't hold",
                    "Cause": "" if found.holds else causes or "Not known.",
                }
    return line | {"Verdict": NOT_RUN, "Cause": claim.needs}


def _published(row: PlannedRow, over: PlannedRow | None, test: str) -> str:
    figure = published_gain(row, over, test) if over else row.published_f1(test)
    return "" if figure is None else format(figure, "+.1f" if over else ".1f")


def _score(row: PlannedRow, test: str, results: Results) -> _Finding | None:
    scores, published = results.scores(row.keys, test), row.published_f1(test)
    if not scores or published is None:
        return None
    by_rule = best_on_test(row, test, results)
    ours = round(100 * mean(by_rule or scores), 1)
    shown = (
        f"{ours} by the paper's rule, {100 * mean(scores):.1f} without" if by_rule else str(ours)
    )
    return _Finding(shown, round(published - ours, 1) <= MARGIN)


def _gain(row: PlannedRow, over: PlannedRow, test: str, results: Results) -> _Finding | None:
    ours, published = gain(row, over, test, results), published_gain(row, over, test)
    if ours is None:
        return None
    if not ours.interval:
        shortfall = "One run of each shows no clear gain."
    elif ours.interval[1] < 0:
        shortfall = "The interval shows a loss."
    elif published is None:
        shortfall = "The interval includes zero."
    elif ours.interval[1] < published:
        shortfall = "The interval includes zero, and excludes the paper's gain."
    else:
        shortfall = "Too few runs: the interval includes both zero and the paper's gain."
    return _Finding(str(ours), ours.is_shown, shortfall)


def _evidence(evidence: Evidence, test: str, grid: Grid, results: Results) -> str:
    found = _gain_from(evidence, test, grid, results)
    if found is None:
        return ""
    # Our own seeds differ by more than the published ones, so one run each must show more.
    counts = found.is_shown if found.interval else found.mean > 2 * MARGIN
    return f"{evidence.cause} {'counts' if counts else 'is not shown to count'}: {found}."


def _gain_from(evidence: Evidence, test: str, grid: Grid, results: Results) -> Gain | None:
    def named(path: str) -> PlannedRow | None:
        return grid.row(*path.partition("/")[::2])

    if (over := named(evidence.over)) is None:
        return None
    if evidence.weights:
        return gain_of_weights(evidence.weights, over, test, results)
    row = named(evidence.row)
    return gain(row, over, test, results) if row else None
