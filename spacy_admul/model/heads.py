"""AdMul's classifiers and its loss, on one vector for each word."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from spacy_admul.errors import AdmulError
from spacy_admul.model.adversary import Discriminators, reversal_strength
from spacy_admul.outputs import METAPHOR, Output, columns_of

_FAINTER = -3.0


@dataclass(frozen=True)
class LossWeights:
    """The defaults of the first five are the paper's, but for `metaphor_class`."""

    metaphor_class: float = 2.0
    # The auxiliary tasks by name. Each has a classifier of its own.
    tasks: dict[str, float] = field(default_factory=lambda: {"sense": 0.2})
    global_discriminator: float = 0.1
    local_discriminators: float = 0.1
    local_auxiliary_share: float = 0.3
    # The outputs by name. The metaphor score weighs 1.
    outputs: dict[str, float] = field(default_factory=dict)
    # The teacher's share of a target that also has a gold label.
    teacher_share: float = 0.5
    # The weight of keeping the start weights' other outputs, on words that have no label for them.
    hold: float = 1.0
    # The loss of AdMul's released code. It divides by the sum of the class weights, and adds the
    # two tasks' local losses, where we take means. Its discriminators see function words, and
    # their gradient reaches the classifiers.
    as_published: bool = False


@dataclass
class Targets:
    """Each tensor is (words,), and NaN means unlabelled. A label is its place in `Output.labels`.

    `auxiliary` is a word's label in the task that `task` names by its place in `LossWeights.tasks`.
    `held` has what the start weights say, (words, the output's width), as probabilities.
    """

    outputs: dict[str, Tensor]
    auxiliary: Tensor
    task: Tensor
    is_content: Tensor
    held: dict[str, Tensor] = field(default_factory=dict)

    def select(self, rows: Tensor | slice, device: torch.device) -> Targets:
        def take(values: Tensor) -> Tensor:
            return values[rows].to(device)

        return Targets(
            {name: take(values) for name, values in self.outputs.items()},
            take(self.auxiliary),
            take(self.task),
            take(self.is_content),
            {name: take(values) for name, values in self.held.items()},
        )

    @property
    def labelled(self) -> Tensor:
        return ~(self.outputs[METAPHOR.name].isnan() & self.auxiliary.isnan())


class Heads(nn.Module):
    """A two-class softmax is one logit and a sigmoid, so each classifier has a single output.

    With `projection`, all classifiers read through one linear layer to that width, and with
    `squash` through a tanh after it.
    """

    def __init__(
        self,
        width: int,
        outputs: Sequence[Output] = (METAPHOR,),
        tasks: Iterable[str] = ("sense",),
        projection: int | None = None,
        *,
        squash: bool = False,
    ) -> None:
        super().__init__()
        self.projection = nn.Linear(width, projection) if projection else nn.Identity()
        self.activation = nn.Tanh() if squash else nn.Identity()
        self.outputs = list(outputs)
        self.tagger = nn.Linear(projection or width, sum(output.width for output in outputs))
        self.tasks: list[str] = []
        self.add_tasks(tasks)
        self.discriminators = Discriminators(width)
        # Is shown each batch's terms before their backward pass.
        self.on_losses: Callable[[dict[str, Tensor]], None] | None = None

    def add_tasks(self, tasks: Iterable[str]) -> None:
        """Give each task that has no classifier a fresh one."""
        for task in [task for task in tasks if task not in self.tasks]:
            if not task.isidentifier() or task in ("metaphor", "discriminators", *dir(self)):
                raise AdmulError(f"'{task}' can't be the name of an auxiliary task.")
            self.add_module(task, nn.Linear(self.tagger.in_features, 1))
            self.tasks.append(task)

    @torch.no_grad()
    def add_outputs(self, outputs: Iterable[Output]) -> None:
        """Give each output that has no columns fresh ones, after the others."""
        for output in [o for o in outputs if o.name not in columns_of(self.outputs)]:
            old = self.tagger
            self.tagger = nn.Linear(old.in_features, old.out_features + output.width)
            self.tagger.weight[: old.out_features] = old.weight
            self.tagger.bias[: old.out_features] = old.bias
            # At zero, a fresh column doesn't shake a trained encoder. A capped output starts as a
            # fainter metaphor score.
            self.tagger.weight[old.out_features :] = old.weight[0] * output.capped
            self.tagger.bias[old.out_features :] = _FAINTER * output.capped
            self.outputs.append(output)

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
        metaphor = targets.outputs[METAPHOR.name]
        tilt = weights.metaphor_class
        scale = 1 / (1 + (tilt - 1) * metaphor.nanmean().item()) if weights.as_published else 1.0
        terms = {METAPHOR.name: _loss(tags[:, :1], metaphor, scale, tilt)}
        columns = columns_of(self.outputs)
        for output in self.outputs[1:]:
            name = output.name
            # Through its calibration, which therefore stays true as training goes on.
            logits = output.slope * tags[:, columns[name]] + output.intercept
            if name in targets.outputs:
                terms[name] = _loss(logits, targets.outputs[name], weights.outputs.get(name, 0.0))
            if name in targets.held:
                terms[f"held:{name}"] = _loss(logits, targets.held[name], weights.hold)
        own_task = torch.zeros_like(metaphor)
        for i, (task, weight) in enumerate(weights.tasks.items()):
            logits = self.get_submodule(task)(features)
            own_task = torch.where(targets.task == i, logits[:, 0], own_task)
            target = targets.auxiliary.masked_fill(targets.task != i, torch.nan)
            terms[f"task:{task}"] = _loss(logits, target, weight)
        if weights.global_discriminator or weights.local_discriminators:
            judged = states if judged is None else judged
            terms |= self._adversarial(judged, (tags[:, 0], own_task), targets, weights, progress)
        present = {name: term for name, term in terms.items() if term is not None}
        if self.on_losses:
            self.on_losses(present)
        return present

    def _adversarial(
        self,
        judged: Tensor,
        logits: tuple[Tensor, Tensor],
        targets: Targets,
        weights: LossWeights,
        progress: float,
    ) -> dict[str, Tensor]:
        """`logits` are those of the metaphor classifier, and of each word's auxiliary one."""
        main, other = ~targets.outputs[METAPHOR.name].isnan(), ~targets.auxiliary.isnan()
        if not weights.as_published:
            # Sense targets are all content words, so function words would give the task away.
            main &= targets.is_content
            # Or the classifiers would learn to serve the discriminators.
            logits = logits[0].detach(), logits[1].detach()
        if not (main.any() and other.any()):
            return {}
        strength = reversal_strength(progress)
        (global_main, local_main), (global_other, local_other) = (
            self.discriminators(judged[rows], logits[side][rows].sigmoid(), side, strength)
            for side, rows in enumerate((main, other))
        )
        local = local_main + weights.local_auxiliary_share * local_other
        return {
            "global": weights.global_discriminator * (global_main + global_other) / 2,
            "local": weights.local_discriminators * local / (1 if weights.as_published else 2),
        }


def _loss(logits: Tensor, target: Tensor, weight: float, positive: float = 1.0) -> Tensor | None:
    """`target` has a label for each row of `logits`, or a row of probabilities. None if all NaN."""
    known = ~target.view(len(target), target.shape[1:].numel())[:, 0].isnan()
    if not weight or not known.any():
        return None
    logits, target = logits[known], target[known]
    if logits.shape[1] > 1:
        return weight * cross_entropy(logits, target if target.ndim > 1 else target.long())
    return weight * binary_cross_entropy_with_logits(
        logits[:, 0], target.flatten(), pos_weight=logits.new_tensor(positive)
    )
