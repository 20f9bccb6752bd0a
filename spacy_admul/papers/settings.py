"""What a grid file may say."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field
from typing import Annotated, Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError, model_validator
from pydantic.dataclasses import dataclass

from spacy_admul.errors import AdmulError

SIZES = ("cpu", "paper")
# In place of a set's name: the accuracy with which a probe tells the two tasks apart.
PROBE = "Probe"


class Level(BaseModel, extra="allow"):
    """The file, a table or a row. Its other keys are settings."""

    cpu: dict[str, Any] = {}
    paper: dict[str, Any] = {}

    def settings(self, size: str) -> dict[str, Any]:
        return (self.model_extra or {}) | getattr(self, size)


class TableSettings(Level):
    rows: dict[str, Level | None] = Field(min_length=1)
    title: str | None = None
    plot: bool = False
    # Pairs of rows: the page gives the first one's gain over the second.
    gains: list[tuple[str, str]] = []
    # By size, what the page says below the table.
    notes: dict[str, str] = {}


class Evidence(BaseModel, extra="forbid"):
    """Two rows that differ in one `cause`. Each is named as TABLE/ROW."""

    cause: str
    row: str = ""
    # In place of `row`: weights whose card has a score on the claim's set.
    weights: str = ""
    over: str


class Claim(BaseModel, extra="forbid"):
    """That `row` reaches the paper's score on `set`, or else that it gains `over` another row."""

    claim: str
    # The nearest to the paper comes first. The first that has been run decides.
    tables: list[str] = []
    row: str = ""
    over: str | None = None
    set: str = ""
    # For a claim that no row can test.
    published: str = ""
    evidence: list[Evidence] = []
    # The cause, while it has not been run.
    needs: str = "Its table has no results."


class GridFile(Level):
    tables: dict[str, TableSettings]
    claims: list[Claim] = []
    anchors: Any = None


class PublishedScores(BaseModel, extra="forbid"):
    """A paper's figures for one set, in percent."""

    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    accuracy: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_number_is_f1(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"f1": value}


class RowSettings(BaseModel, extra="allow"):
    """What a row's cells are made from. Its other keys change each cell."""

    config: str
    published: dict[str, PublishedScores] = {}
    seeds: list[NonNegativeInt] = Field([0], min_length=1)
    first_folds: PositiveInt | None = None
    vary: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    best_of: str | None = None
    skip: bool = False


@dataclass(frozen=True)
class Protocol:
    """All that a run depends on besides its config."""

    epochs: PositiveInt = 1
    # In place of epochs.
    steps: PositiveInt | None = None
    # The share of the steps, if the schedule has a warm-up.
    warmup: Annotated[float, Field(ge=0, le=1)] | None = None
    # The best on dev, or else the last.
    choose_epoch: bool = True
    # With folds: the held-out one is scored after this epoch and each later one. By default,
    # after those that dev chooses from.
    score_from_epoch: PositiveInt | None = None
    # The share of the training sentences to keep. The seed draws them.
    train_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    # As many of SemCor's targets as there are metaphor targets, as in AdMul's code for folds.
    match_senses: bool = False
    # Measure the gradients, and probe the features.
    mechanism: bool = False
    tests: dict[str, str] = field(default_factory=dict)
    # A name for the held-out folds of the training set, and their number.
    folds: Annotated[dict[str, Annotated[int, Field(ge=2)]], Field(max_length=1)] = field(
        default_factory=dict
    )
    fold: int = 0
    submission: bool = False

    @model_validator(mode="after")
    def _scored_epochs_exist(self) -> Protocol:
        if self.score_from_epoch and self.score_from_epoch > self.epochs:
            raise ValueError(f"score_from_epoch is past the last epoch, {self.epochs}")
        return self

    @property
    def first_scored_epoch(self) -> int | None:
        """None if only the last is scored."""
        return 1 if self.choose_epoch else self.score_from_epoch


@contextmanager
def mistakes_in(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        path = " > ".join(map(str, first["loc"])) or "its top level"
        raise AdmulError(f"{place}, at {path}: {first['msg']}.") from None
