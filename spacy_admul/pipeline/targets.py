"""Training targets from spaCy's Examples."""

from collections.abc import Sequence

import numpy as np
import torch
from spacy.training import Example

from spacy_admul.doc.gold import GOLD_SPANS, TRAINED_AS, Sentence, has_gold_tokens
from spacy_admul.errors import AdmulError
from spacy_admul.model.heads import WORD_CLASSES, Targets
from spacy_admul.word_classes import CONTENT_CLASSES

_CLASS_IDS = {name: i for i, name in enumerate(WORD_CLASSES)}
# VUA's tags are older than these two.
_CLASS_IDS |= {"AUX": _CLASS_IDS["VERB"], "SCONJ": _CLASS_IDS["ADP"]}
_CONTENT_IDS = [_CLASS_IDS[name] for name in CONTENT_CLASSES]


def make_targets(examples: Sequence[Example], tasks: Sequence[str]) -> Targets:
    """Targets for the tokens of each `example.predicted`, end to end. `tasks` are the auxiliary."""
    table = torch.from_numpy(np.concatenate([_aligned_table(e, tasks) for e in examples]))
    metaphor, auxiliary, task, teacher, novelty, word_class = table.T
    word_class = word_class.nan_to_num(-1).long()
    is_content = torch.isin(word_class, torch.tensor(_CONTENT_IDS))
    return Targets(metaphor, auxiliary, task, teacher, novelty, word_class, is_content)


def _aligned_table(example: Example, tasks: Sequence[str]) -> np.ndarray:
    gold = Sentence.from_doc(example.reference)
    if gold is None:
        raise AdmulError(
            f"A training Doc has no gold in doc.spans['{GOLD_SPANS['metaphor'][0]}']: "
            f"{example.reference.text[:60]!r}. Make DocBins with `spacy-admul convert`, and leave "
            "the corpus reader's gold_preproc and max_length off, since they drop spans."
        )
    task = example.reference.user_data.get(TRAINED_AS, gold.task)
    if task not in ("metaphor", *tasks):
        raise AdmulError(
            f"The training data has the task '{task}', which has no weight in the model's "
            "`loss.tasks`."
        )
    is_main = task == "metaphor"
    blank = [None] * len(gold.words)
    table = np.array(
        [
            gold.labels if is_main else blank,
            blank if is_main else gold.labels,
            blank if is_main else [tasks.index(task)] * len(blank),
            gold.teacher if gold.teacher and is_main else blank,
            gold.novelty or blank,
            [_CLASS_IDS.get(name) for name in gold.pos] if gold.pos else blank,
        ],
        np.float32,
    ).T
    if has_gold_tokens(example):
        return table
    aligned = np.full((len(example.predicted), table.shape[1]), np.nan, np.float32)
    for i in range(len(aligned)):
        rows = table[example.alignment.x2y[i]]
        if len(rows):
            # A token that merges words with different labels has none.
            aligned[i] = np.where((rows == rows[0]).all(0), rows[0], np.nan)
    return aligned
