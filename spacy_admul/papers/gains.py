"""One row's gain over another, from runs that are paired by seed and fold."""

from dataclasses import dataclass
from statistics import mean, stdev

from scipy import stats

from spacy_admul.errors import AdmulError
from spacy_admul.papers.grid import PlannedRow
from spacy_admul.papers.results import Results
from spacy_admul.runtime.weights import Weights

# In points. Published seeds differ by about 0.4, so two like runs are seldom this far apart.
MARGIN = 1.0


@dataclass(frozen=True)
class Gain:
    """In points, rounded as shown, so that a reader can check each verdict."""

    mean: float
    interval: tuple[float, float] | None

    @property
    def is_shown(self) -> bool:
        return self.interval[0] > 0 if self.interval else self.mean > MARGIN

    def __str__(self) -> str:
        within = "{:+.1f} to {:+.1f}".format(*self.interval) if self.interval else "one run each"
        return f"{self.mean:+.1f} ({within})"


def gain(
    row: PlannedRow, over: PlannedRow, test: str, results: Results, metric: str = "f1"
) -> Gain | None:
    """With Student's 95% interval of the differences. None until both rows have been run."""
    if _runs(row) != _runs(over):
        raise AdmulError(
            f"'{row.name}' and '{over.name}' need the same seeds and folds for a gain."
        )
    ours, theirs = (results.scores(each.keys, test, metric) for each in (row, over))
    return _paired(ours, theirs)


def gain_of_weights(weights: str, over: PlannedRow, test: str, results: Results) -> Gain | None:
    """The F1 on their card, over the row's first run."""
    sets = Weights.load(weights).description.records.get("scores", {}).get("sets", {})
    ours = [sets[test]["overall"]["f1"]] if test in sets else []
    return _paired(ours, results.scores(over.keys, test)[:1])


def _paired(ours: list[float], theirs: list[float]) -> Gain | None:
    if not (ours and theirs):
        return None
    differences = [100 * (a - b) for a, b in zip(ours, theirs, strict=True)]
    centre, n = mean(differences), len(differences)
    if n == 1:
        return Gain(_rounded(centre), None)
    reach = float(stats.t.ppf(0.975, n - 1)) * stdev(differences) / n**0.5
    return Gain(_rounded(centre), (_rounded(centre - reach), _rounded(centre + reach)))


def published_gain(row: PlannedRow, over: PlannedRow, test: str) -> float | None:
    first, second = row.published_f1(test), over.published_f1(test)
    return None if first is None or second is None else _rounded(first - second)


def _runs(row: PlannedRow) -> list[tuple[int, int]]:
    return [(cell.config["system"]["seed"], cell.protocol.fold) for cell in row.cells]


def _rounded(points: float) -> float:
    # Adding zero takes the sign from -0.0.
    return round(points, 1) + 0.0
