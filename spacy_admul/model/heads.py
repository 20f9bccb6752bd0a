"""AdMul's classifiers and its loss, on one vector for each word."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from spacy_admul.errors import AdmulError
from spacy_admul.model.adversary import Discriminators, reversal_strength

WORD_CLASSES = (
    *("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP", "DET", "PRON", "PART"),
    *("CCONJ", "NUM", "INTJ", "PUNCT", "SYM", "X"),
)
# The columns of the tagging head's output.
METAPHOR_COLUMN, NOVELTY_COLUMN, CLASS_COLUMNS = 0, 1, slice(2, None)
N_OUTPUTS = 2 + len(WORD_CLASSES)


@dataclass(frozen=True)
class LossWeights:
    """The defaults of the first five are the paper's, but for `metaphor_class`."""

    metaphor_class: float = 2.0
    # The auxiliary tasks by name. Each has a classifier of its own.
    tasks: dict[str, float] = field(default_factory=lambda: {"sense": 0.2})
    global_discriminator: float = 0.1
    local_discriminators: float = 0.1
    local_auxiliary_share: float = 0.3
    novelty: float = 0.0
    word_class: float = 0.0
    # The teacher's share of a target that also has a gold label.
    teacher_share: float = 0.5


@dataclass
class Targets:
    """Each is (words,). NaN, or -1 for `word_class`, means unlabelled.

    `auxiliary` is a word's label in the task that `task` names by its place in `LossWeights.tasks`.
    """

    metaphor: Tensor
    auxiliary: Tensor
    task: Tensor
    teacher: Tensor
    novelty: Tensor
    word_class: Tensor
    is_content: Tensor

    def __getitem__(self, rows: Tensor) -> "Targets":
        return Targets(**{name: value[rows] for name, value in vars(self).items()})

    def to(self, device: torch.device) -> "Targets":
        return Targets(**{name: value.to(device) for name, value in vars(self).items()})

    @property
    def labelled(self) -> Tensor:
        return ~(self.metaphor.isnan() & self.auxiliary.isnan() & self.teacher.isnan())


class Heads(nn.Module):
    """A two-class softmax is one logit and a sigmoid, so each classifier has a single output.

    With `projection`, all classifiers read through one linear layer to that width, and with
    `squash` through a tanh after it.
    """

    def __init__(
        self,
        width: int,
        tasks: Iterable[str] = ("sense",),
        projection: int | None = None,
        *,
        squash: bool = False,
    ) -> None:
        super().__init__()
        self.projection = nn.Linear(width, projection) if projection else nn.Identity()
        self.activation = nn.Tanh() if squash else nn.Identity()
        self.tagger = nn.Linear(projection or width, N_OUTPUTS)
        self.tasks: list[str] = []
        self.add_tasks(tasks)
        self.discriminators = Discriminators(width)

    def add_tasks(self, tasks: Iterable[str]) -> None:
        """Give each task that has no classifier a fresh one."""
        for task in [task for task in tasks if task not in self.tasks]:
            if not task.isidentifier() or task in ("metaphor", "discriminators", *dir(self)):
                raise AdmulError(f"'{task}' can't be the name of an auxiliary task.")
            self.add_module(task, nn.Linear(self.tagger.in_features, 1))
            self.tasks.append(task)

    def forward(self, states: Tensor) -> Tensor:
        return self.tagger(self._features(states))

    def _features(self, states: Tensor) -> Tensor:
        return self.activation(self.projection(states))

    def losses(
        self,
        states: Tensor,
        targets: Targets,
        weights: LossWeights,
        progress: float,
        judged: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """The weighted terms that this batch has labels for. Each is a mean within its task.

        The discriminators see `judged`, the paper's h, which by default is `states`.
        """
        features = self._features(states)
        tags = self.tagger(features)
        mixed = torch.lerp(targets.metaphor, targets.teacher, weights.teacher_share)
        either = torch.fmax(targets.metaphor, targets.teacher)
        metaphor = torch.where(mixed.isnan(), either, mixed)
        binary = [
            ("metaphor", 1.0, tags[:, METAPHOR_COLUMN], metaphor, weights.metaphor_class),
            ("novelty", weights.novelty, tags[:, NOVELTY_COLUMN], targets.novelty, 1.0),
        ]
        own_task = torch.zeros_like(metaphor)
        for i, (task, weight) in enumerate(weights.tasks.items()):
            output = self.get_submodule(task)(features)[:, 0]
            own_task = torch.where(targets.task == i, output, own_task)
            target = targets.auxiliary.masked_fill(targets.task != i, torch.nan)
            binary.append((f"task:{task}", weight, output, target, 1.0))
        terms = {}
        for name, weight, output, target, positive_weight in binary:
            known = ~target.isnan()
            if weight and known.any():
                terms[name] = weight * binary_cross_entropy_with_logits(
                    output[known], target[known], pos_weight=output.new_tensor(positive_weight)
                )
        if weights.word_class and (targets.word_class >= 0).any():
            terms["word_class"] = weights.word_class * cross_entropy(
                tags[:, CLASS_COLUMNS], targets.word_class, ignore_index=-1
            )
        # Sense targets are all content words, so function words would give the task away.
        shown = ~metaphor.isnan() & targets.is_content, ~targets.auxiliary.isnan()
        adversarial = weights.global_discriminator or weights.local_discriminators
        if adversarial and shown[0].any() and shown[1].any():
            judged = states if judged is None else judged
            logits, strength = (tags[:, METAPHOR_COLUMN], own_task), reversal_strength(progress)
            (global_main, local_main), (global_other, local_other) = (
                self.discriminators(judged[rows], logits[side][rows].sigmoid(), side, strength)
                for side, rows in enumerate(shown)
            )
            terms["global"] = weights.global_discriminator * (global_main + global_other) / 2
            local = local_main + weights.local_auxiliary_share * local_other
            terms["local"] = weights.local_discriminators * local / 2
        return terms
