"""What a model says about each word.

Heads, losses, distillation, token fields, records and cards all follow from a list of these.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from spacy_admul.errors import AdmulError
from spacy_admul.word_classes import WORD_CLASSES

Kind = Literal["probability", "number", "label"]
Scope = Literal["all", "content", "marked", "marked content"]


@dataclass(frozen=True)
class Output:
    name: str
    """In configs and in gold."""
    kind: Kind
    """A number runs from 0 to 1 like a probability, but is a degree, and isn't calibrated."""
    words: Scope = "marked"
    """The tokens that get a value."""
    labels: tuple[str, ...] = ()
    key: str = ""
    """In a record, and after `metaphor_` on a token. By default, the name."""
    flag: str | None = None
    """What a marked word is called if it passes the threshold, in `words=` and in a record."""
    capped: bool = False
    """Whether it is never above the metaphor score."""
    metaphors_only: bool = False
    """Whether only metaphors have gold, so that a teacher's answer means nothing elsewhere."""
    # The value is sigmoid(slope * logit + intercept).
    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    learned: bool = False
    """Until training has met a label, the head is noise, and the weights don't claim it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", tuple(self.labels))
        object.__setattr__(self, "key", self.key or self.name)
        for setting, value, choices in (("kind", self.kind, Kind), ("words", self.words, Scope)):
            if value not in get_args(choices):
                raise AdmulError(
                    f"The output '{self.name}': {setting} is one of "
                    f"{', '.join(map(repr, get_args(choices)))}, not {value!r}."
                )
        if (self.kind == "label") != bool(self.labels):
            raise AdmulError(f"The output '{self.name}': `labels` go with the kind 'label'.")

    @property
    def field(self) -> str:
        return f"metaphor_{self.key}"

    @property
    def empty(self) -> Any:
        """The field's value on the other tokens."""
        return "" if self.labels else 0.0

    @property
    def width(self) -> int:
        return len(self.labels) or 1


DOMAINS = (
    *("WAR", "PROTECTION", "HARM", "CRIME", "CAPTIVITY", "GAME", "JOURNEY", "MOTION", "HEIGHT"),
    *("PLACE", "LANDSCAPE", "BUILDING", "MACHINE", "WATER", "FIRE", "WEATHER", "LIGHT", "DIRT"),
    *("BODY", "SENSES", "HEALTH", "LIFE", "PERSON", "ANIMAL", "PLANT", "FOOD", "CLOTHING"),
    *("MONEY", "RELIGION", "ART", "SCIENCE", "WEIGHT", "STRENGTH", "SHAPE", "OBJECT", "OTHER"),
)
METAPHOR = Output("metaphor", "probability", "all", key="score", learned=True)
WORD_CLASS = Output("word_class", "label", labels=WORD_CLASSES, key="pos")
DOMAIN = Output("domain", "label", "marked content", labels=DOMAINS)
# Programs rely on these fields, so they exist whatever the weights have learned.
STANDARD = {
    output.name: output
    for output in (
        METAPHOR,
        Output("novelty", "number", metaphors_only=True),
        WORD_CLASS,
        Output("vividness", "probability", "content", flag="vivid", capped=True),
        DOMAIN,
    )
}


def columns_of(outputs: Iterable[Output]) -> dict[str, slice]:
    """Where each output stands in a row of the tagging head. The metaphor logit is first."""
    columns, start = {}, 0
    for output in outputs:
        columns[output.name] = slice(start, start + output.width)
        start += output.width
    return columns


def with_standard(outputs: Iterable[Output]) -> list[Output]:
    return list((STANDARD | {output.name: output for output in outputs}).values())
