"""Training targets from spaCy's Examples."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from spacy.training import Example

from spacy_admul.doc.gold import GOLD_SPANS, TRAINED_AS, Sentence, has_gold_tokens
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.lemmas import lemmatize
from spacy_admul.lexical.word_labels import WordLabels, lexicon_language
from spacy_admul.model.heads import LossWeights, Targets
from spacy_admul.outputs import METAPHOR, WORD_CLASS, Output
from spacy_admul.pipeline.values import Values
from spacy_admul.word_classes import CONTENT_CLASSES


def make_targets(
    examples: Sequence[Example],
    outputs: Sequence[Output],
    loss: LossWeights,
    lexicons: Mapping[str, WordLabels] | None = None,
) -> Targets:
    """Targets for the tokens of each `example.predicted`, end to end."""
    taught = [o for o in outputs if o.name == METAPHOR.name or loss.outputs.get(o.name)]
    tables = [_aligned(e, _table(e, taught, loss, lexicons or {})) for e in examples]
    auxiliary, task, is_content, *columns = torch.from_numpy(np.concatenate(tables)).T
    by_name = {output.name: column for output, column in zip(taught, columns, strict=True)}
    return Targets(by_name, auxiliary, task, is_content == 1)


def hold_steady(targets: Targets, start: Values, outputs: Sequence[Output]) -> None:
    """Where a word has no label for one of `outputs`, it should keep what `start` says."""
    for output in outputs:
        held = torch.from_numpy(start.probabilities(output)).float()
        held[torch.from_numpy(~start.teachable(output))] = torch.nan
        if output.name in targets.outputs:
            held[~targets.outputs[output.name].isnan()] = torch.nan
        targets.held[output.name] = held


def _table(
    example: Example, outputs: list[Output], loss: LossWeights, lexicons: Mapping[str, WordLabels]
) -> np.ndarray:
    """A row for each gold word: its auxiliary label, task, whether it has content, and outputs."""
    gold = Sentence.from_doc(example.reference)
    if gold is None:
        raise AdmulError(
            f"A training Doc has no gold in doc.spans['{GOLD_SPANS['metaphor'][0]}']: "
            f"{example.reference.text[:60]!r}. Make DocBins with `spacy-admul convert`, and leave "
            "the corpus reader's gold_preproc and max_length off, since they drop spans."
        )
    task, tasks = example.reference.user_data.get(TRAINED_AS, gold.task), list(loss.tasks)
    if task not in (METAPHOR.name, *tasks):
        raise AdmulError(
            f"The training data has the task '{task}', which has no weight in the model's "
            "`loss.tasks`."
        )
    is_main = task == METAPHOR.name
    blank: list[Any] = [None] * len(gold.words)
    classes = gold.values(WORD_CLASS.name) or gold.teacher.get(WORD_CLASS.name) or blank
    columns: list[Any] = [
        blank if is_main else gold.labels,
        blank if is_main else [tasks.index(task)] * len(blank),
        [name in CONTENT_CLASSES for name in classes],
    ]
    lang = lexicon_language(example.x.lang_)
    for output in outputs:
        own, teacher = (
            _as_numbers(values or blank, output)
            for values in (gold.values(output.name), gold.teacher.get(output.name))
        )
        if (lexicon := lexicons.get(output.name)) and gold.meta.get("lang", lang) == lang:
            listed = _as_numbers(_listed(gold.words, classes, lexicon, lang), output)
            own = np.where(np.isnan(own), listed, own)
        mixed = own if output.labels else own + loss.teacher_share * (teacher - own)
        target = np.where(np.isnan(mixed), np.fmax(own, teacher), mixed)
        columns.append(target if is_main or output.name != METAPHOR.name else blank)
    return np.array(columns, np.float32).T


def _listed(words: list[str], classes: list[Any], lexicon: WordLabels, lang: str) -> list[Any]:
    """A word with several labels teaches none: the head is there to choose among them."""
    found = (
        lexicon.get(word, lemmatize(word, pos, lang), pos) if pos in CONTENT_CLASSES else []
        for word, pos in zip(words, classes, strict=True)
    )
    return [labels[0] if len(labels) == 1 else None for labels in found]


def _as_numbers(values: list[Any], output: Output) -> np.ndarray:
    if output.labels:
        places = {label: i for i, label in enumerate(output.labels)}
        values = list(map(places.get, values))
    return np.array(values, np.float32)


def _aligned(example: Example, table: np.ndarray) -> np.ndarray:
    if has_gold_tokens(example):
        return table
    aligned = np.full((len(example.predicted), table.shape[1]), np.nan, np.float32)
    for i in range(len(aligned)):
        rows = table[example.alignment.x2y[i]]
        if len(rows):
            # A token that merges words with different labels has none.
            aligned[i] = np.where((rows == rows[0]).all(0), rows[0], np.nan)
    return aligned
