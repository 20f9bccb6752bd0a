"""What a grid file may say."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field
from typing import Annotated, Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError, model_validator
from pydantic.dataclasses import dataclass

from spacy_admul.errors import AdmulError

SIZES = ("cpu", "paper")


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
    # By size, what the page says below the table.
    notes: dict[str, str] = {}


class GridFile(Level):
    tables: dict[str, TableSettings]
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
    tests: dict[str, str] = field(default_factory=dict)
    # A name for the held-out folds of the training set, and their number.
    folds: Annotated[dict[str, Annotated[int, Field(ge=2)]], Field(max_length=1)] = field(
        default_factory=dict
    )
    fold: int = 0
    submission: bool = False


@contextmanager
def mistakes_in(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        path = " > ".join(map(str, first["loc"])) or "its top level"
        raise AdmulError(f"{place}, at {path}: {first['msg']}.") from None
