"""What a config asks training to teach."""

import math
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from spacy_admul.errors import AdmulError
from spacy_admul.files.staging import finished_files
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.model.heads import Heads, LossWeights
from spacy_admul.outputs import METAPHOR, STANDARD, Output
from spacy_admul.runtime.weights import Weights
from spacy_admul.tables.word_table import read_word_labels

Settings = dict[str, Any]
# The other fields and loss weights, and the other keys of a metaphor in a record.
_TAKEN = {
    *("metaphor", "rate", "score", "pos", "vivid", "start", "end", "text", "lemma", "sentence"),
    *(field.name for field in fields(LossWeights)),
}


@dataclass(frozen=True)
class Lessons:
    loss: LossWeights
    outputs: list[Output]
    lexicons: dict[str, str]
    """By output, a table of words with their labels, or a folder of .tsv tables."""

    def read_lexicons(self) -> dict[str, WordLabels]:
        lexicons = dict.fromkeys(self.lexicons, WordLabels())
        for name, source in self.lexicons.items():
            for path in finished_files(Path(source), ".tsv") or [Path(source)]:
                lexicons[name] |= read_word_labels(path, name, several=True)
        return {name: lexicon.for_any_class() for name, lexicon in lexicons.items()}

    def begin(self, weights: Weights, heads: Heads, *, holds: bool) -> Weights:
        """Give `heads` what they lack, and describe the weights as training will leave them."""
        heads.add_tasks(self.loss.tasks)
        heads.add_outputs(self.outputs)
        description = replace(
            weights.description,
            tasks=heads.tasks,
            outputs=list(heads.outputs),
            has_spreads=False,
            records={},
        )
        # Until it is calibrated on dev, undo the tilt that the class weight gives the logits.
        tilt = self.loss.metaphor_class
        description.change_output(
            METAPHOR.name, slope=1.0, intercept=-math.log(tilt), threshold=1 / (1 + tilt)
        )
        for output in description.outputs[1:]:
            # Nothing would keep it right, so the weights stop claiming it.
            if not holds and not self.loss.outputs.get(output.name):
                description.change_output(output.name, learned=False)
        lexicons = weights.lexicons | self.read_lexicons()
        return replace(weights, description=description, lexicons=lexicons)


def plan_lessons(loss: Settings, declared: dict[str, Settings]) -> Lessons:
    """An output is trained if `loss` gives it a weight. A declared one weighs 1 by default."""
    known = STANDARD | {name: _output(name, settings) for name, settings in declared.items()}
    del known[METAPHOR.name]
    terms = [field.name for field in fields(LossWeights) if field.name != "outputs"]
    for name in loss:
        if name not in (names := [*terms, *known]):
            raise AdmulError(f"There is no loss weight '{name}'. Choose from {', '.join(names)}.")
    weights = {name: loss.get(name, float(name in declared)) for name in known}
    return Lessons(
        LossWeights(outputs=weights, **{name: loss[name] for name in terms if name in loss}),
        [output for name, output in known.items() if weights[name]],
        {name: settings["lexicon"] for name, settings in declared.items() if "lexicon" in settings},
    )


def _output(name: str, settings: Settings) -> Output:
    settings = {key: value for key, value in settings.items() if key != "lexicon"}
    if not name.isidentifier() or name in _TAKEN:
        raise AdmulError(f"'{name}' can't be the name of an output.")
    try:
        return replace(STANDARD[name], **settings) if name in STANDARD else Output(name, **settings)
    except TypeError as error:
        raise AdmulError(f"The output '{name}' has a missing or unknown setting: {error}") from None
