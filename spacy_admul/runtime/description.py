"""What `admul.json` says about a weights folder."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from spacy_admul.errors import AdmulError
from spacy_admul.outputs import METAPHOR, STANDARD, Output, columns_of

FORMAT_VERSION = 2
# In place of an encoder's name, for heads that were trained on another pipe's vectors.
LISTENER = "listener"


@dataclass
class Description:
    encoder: str
    revision: str | None
    encoder_config: dict[str, Any]
    lang: str = "en"
    window: int = 128
    lora: dict[str, Any] | None = None
    # The pair form's settings, or None for one pass.
    pair: dict[str, Any] | None = None
    projection: int | None = None
    tasks: list[str] = field(default_factory=lambda: ["sense"])
    # In the order of the tagging head's columns.
    outputs: list[Output] = field(default_factory=lambda: [METAPHOR])
    # Whether the activations' outliers have been measured, which makes int8 a safe default.
    has_spreads: bool = False
    # What the model card is made from: recipe, data and scores.
    records: dict[str, Any] = field(default_factory=dict)

    @property
    def learned(self) -> dict[str, Output]:
        return {output.name: output for output in self.outputs if output.learned}

    @property
    def columns(self) -> dict[str, slice]:
        return columns_of(self.outputs)

    @property
    def width(self) -> int:
        return sum(output.width for output in self.outputs)

    def change_output(self, name: str, **changes: Any) -> None:
        self.outputs = [replace(o, **changes) if o.name == name else o for o in self.outputs]

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, settings: dict[str, Any], source: str) -> Description:
        version = settings.pop("format_version")
        if version > FORMAT_VERSION:
            raise AdmulError(
                f"The weights in {source} have format version {version}, and this "
                f"spacy-admul reads up to {FORMAT_VERSION}. Upgrade spacy-admul."
            )
        if version == 1:
            settings["outputs"] = _take_format_1_outputs(settings)
        else:
            settings["outputs"] = [Output(**output) for output in settings["outputs"]]
        return cls(**settings)


def _take_format_1_outputs(settings: dict[str, Any]) -> list[Output]:
    """Its head always had the same columns, and only the first was calibrated."""
    calibration = {key: settings.pop(key) for key in ("slope", "intercept", "threshold")}
    return [
        replace(METAPHOR, **calibration),
        replace(STANDARD["novelty"], learned=settings.pop("has_novelty")),
        replace(STANDARD["word_class"], learned=settings.pop("has_word_classes")),
    ]
