"""AdMul's classifiers and its loss, on one vector for each word."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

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
    sense: float = 0.2
    global_discriminator: float = 0.1
    local_discriminators: float = 0.1
    local_sense_share: float = 0.3
    novelty: float = 0.0
    word_class: float = 0.0
    # The teacher's share of a target that also has a gold label.
    teacher_share: float = 0.5


@dataclass
class Targets:
    """Each is (words,). NaN, or -1 for `word_class`, means unlabelled."""

    metaphor: Tensor
    sense: Tensor
    teacher: Tensor
    novelty: Tensor
    word_class: Tensor
    is_content: Tensor

    def to(self, device: torch.device) -> "Targets":
        return Targets(**{name: value.to(device) for name, value in vars(self).items()})


class Heads(nn.Module):
    """A two-class softmax is one logit and a sigmoid, so each classifier has a single output."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.tagger = nn.Linear(width, N_OUTPUTS)
        self.sense = nn.Linear(width, 1)
        self.discriminators = Discriminators(width)

    def losses(
        self, states: Tensor, targets: Targets, weights: LossWeights, progress: float
    ) -> dict[str, Tensor]:
        """The weighted terms that this batch has labels for. Each is a mean within its task."""
        tags = self.tagger(states)
        logits = tags[:, METAPHOR_COLUMN], self.sense(states)[:, 0]
        mixed = torch.lerp(targets.metaphor, targets.teacher, weights.teacher_share)
        either = torch.fmax(targets.metaphor, targets.teacher)
        metaphor = torch.where(mixed.isnan(), either, mixed)
        terms = {}
        for name, weight, output, target, positive_weight in (
            ("metaphor", 1.0, logits[0], metaphor, weights.metaphor_class),
            ("sense", weights.sense, logits[1], targets.sense, 1.0),
            ("novelty", weights.novelty, tags[:, NOVELTY_COLUMN], targets.novelty, 1.0),
        ):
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
        shown = ~metaphor.isnan() & targets.is_content, ~targets.sense.isnan()
        adversarial = weights.global_discriminator or weights.local_discriminators
        if adversarial and shown[0].any() and shown[1].any():
            strength = reversal_strength(progress)
            (global_md, local_md), (global_bsd, local_bsd) = (
                self.discriminators(states[rows], logits[task][rows].sigmoid(), task, strength)
                for task, rows in enumerate(shown)
            )
            terms["global"] = weights.global_discriminator * (global_md + global_bsd) / 2
            local = local_md + weights.local_sense_share * local_bsd
            terms["local"] = weights.local_discriminators * local / 2
        return terms
