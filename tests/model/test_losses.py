import math

import pytest
import torch

from spacy_admul.errors import AdmulError
from spacy_admul.model.adversary import reversal_strength, reverse_gradient
from spacy_admul.model.dropout import QuickDropout
from spacy_admul.model.heads import Heads, LossWeights, Targets

NAN = math.nan
# A metaphor, a literal function word, an unlabelled word, and two sense targets.
STATES = [[1.0, -2.0], [0.5, 0.25], [9.0, 9.0], [-1.0, 0.5], [2.0, 1.0]]


def targets(**changes):
    columns = {
        "metaphor": [1, 0, NAN, NAN, NAN],
        "auxiliary": [NAN, NAN, NAN, 0, 1],
        "task": [NAN, NAN, NAN, 0, 0],
        "is_content": [True, False, True, False, False],
    }
    tensors = {name: torch.tensor(values) for name, values in (columns | changes).items()}
    return Targets({"metaphor": tensors.pop("metaphor")}, **tensors)


@pytest.fixture
def heads():
    torch.manual_seed(1)
    return Heads(2)


def probability(layer, state, scale=1.0):
    (a, b), bias = layer.weight[0].tolist(), layer.bias[0].item()
    return 1 / (1 + math.exp(-(scale * (a * state[0] + b * state[1]) + bias)))


def surprise(p, label):
    return -math.log(p if label else 1 - p)


def test_loss_equals_the_papers_formula_in_plain_arithmetic(heads):
    metaphor, literal, _, basic, non_basic = STATES
    judges = heads.discriminators

    def local(state, classifier, task):
        p = probability(classifier, state)
        by_class = zip(judges.by_class, (1 - p, p), strict=True)
        return sum(surprise(probability(judge, state, share), task) for judge, share in by_class)

    md = 4 * surprise(probability(heads.tagger, metaphor), 1)
    md = (md + surprise(probability(heads.tagger, literal), 0)) / 2
    bsd = surprise(probability(heads.sense, basic), 0)
    bsd = (bsd + surprise(probability(heads.sense, non_basic), 1)) / 2
    global_bsd = sum(surprise(probability(judges.overall, s), 1) for s in (basic, non_basic)) / 2
    overall = (surprise(probability(judges.overall, metaphor), 0) + global_bsd) / 2
    local_bsd = (local(basic, heads.sense, 1) + local(non_basic, heads.sense, 1)) / 2
    by_class = (local(metaphor, heads.tagger, 0) + 0.3 * local_bsd) / 2

    terms = heads.losses(torch.tensor(STATES), targets(), LossWeights(metaphor_class=4), 0.5)

    assert {name: term.item() for name, term in terms.items()} == pytest.approx(
        {"metaphor": md, "task:sense": 0.2 * bsd, "global": 0.1 * overall, "local": 0.1 * by_class},
        rel=1e-5,
    )


def test_the_published_loss_and_its_gradients_are_those_of_two_class_softmaxes(heads):
    states = torch.tensor(STATES, requires_grad=True)
    judges = heads.discriminators

    def logits(layer, rows):
        return torch.nn.functional.pad(layer(rows), (1, 0))

    def entropy(layer, rows, labels, **weight):
        return torch.nn.functional.cross_entropy(
            logits(layer, rows), torch.tensor(labels), **weight
        )

    def local(rows, classifier, task):
        shares, turned = logits(classifier, rows).softmax(1), reverse_gradient(rows, 0.1)
        pairs = enumerate(judges.by_class)
        return sum(entropy(judge, shares[:, [c]] * turned, [task] * 2) for c, judge in pairs)

    md, bsd = states[:2], states[3:]
    expected = (
        entropy(heads.tagger, md, [1, 0], weight=torch.tensor([1.0, 4.0]))
        + 0.2 * entropy(heads.sense, bsd, [0, 1])
        + 0.1 * entropy(judges.overall, reverse_gradient(torch.cat([md, bsd]), 0.1), [0, 0, 1, 1])
        + 0.1 * (local(md, heads.tagger, 0) + 0.3 * local(bsd, heads.sense, 1))
    )
    weights = LossWeights(metaphor_class=4, as_published=True)
    ours = sum(heads.losses(states, targets(), weights, 0).values())

    torch.testing.assert_close(ours, expected)
    inputs = [states, *heads.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(loss, inputs) for loss in (ours, expected)))


def test_by_default_the_discriminators_teach_the_classifiers_nothing(heads):
    heads.losses(torch.tensor(STATES), targets(), LossWeights(), 0)["local"].backward()
    assert heads.tagger.weight.grad is None and heads.sense.weight.grad is None


def test_each_auxiliary_task_has_its_own_classifier_and_weight(heads):
    heads.add_tasks(["sense", "idioms"])
    weights = LossWeights(tasks={"sense": 0.2, "idioms": 0.1})
    terms = heads.losses(torch.tensor(STATES), targets(task=[NAN, NAN, NAN, 0, 1]), weights, 0)
    assert terms["task:sense"].item() == pytest.approx(
        0.2 * surprise(probability(heads.sense, STATES[3]), 0)
    )
    assert terms["task:idioms"].item() == pytest.approx(
        0.1 * surprise(probability(heads.idioms, STATES[4]), 1), rel=1e-5
    )
    for taken in ("tagger", "metaphor", "my.task"):
        with pytest.raises(AdmulError, match=taken):
            heads.add_tasks([taken])


def test_all_tasks_train_the_shared_projection():
    heads = Heads(2, projection=3)
    terms = heads.losses(torch.tensor(STATES), targets(), LossWeights(), 0)
    for name in ("metaphor", "task:sense"):
        (gradient,) = torch.autograd.grad(terms[name], heads.projection.weight, retain_graph=True)
        assert gradient.shape == (3, 2) and gradient.all()


def test_unlabelled_words_get_no_gradient(heads):
    states = torch.tensor(STATES, requires_grad=True)
    sum(heads.losses(states, targets(), LossWeights(), 0.5).values()).backward()
    assert states.grad.any(1).tolist() == [True, True, False, True, True]


def test_lambda_rises_from_a_tenth_to_eight_tenths():
    strengths = [reversal_strength(progress) for progress in (0, 0.1, 1)]
    assert strengths == pytest.approx([0.1, 0.42348, 0.8], abs=1e-4)


def test_reversal_is_the_identity_forward_and_minus_lambda_backward():
    states = torch.tensor([1.0, -3.0], requires_grad=True)
    output = reverse_gradient(states, 0.25)
    output.backward(torch.tensor([4.0, -8.0]))
    assert (output.tolist(), states.grad.tolist()) == ([1, -3], [-1, 2])


def test_encoder_climbs_the_loss_that_the_discriminator_descends(heads):
    def global_loss(states):
        return heads.losses(states, targets(), LossWeights(), 1.0)["global"]

    states = torch.tensor(STATES, requires_grad=True)
    global_loss(states).backward()
    nudge = torch.zeros(5, 2)
    nudge[0, 0] = 0.01
    slope = (global_loss(states + nudge) - global_loss(states - nudge)).item() / 0.02
    assert states.grad[0, 0].item() == pytest.approx(-0.8 * slope, rel=0.01)

    before = global_loss(states).item()
    torch.optim.SGD(heads.parameters(), lr=0.5).step()
    assert global_loss(states).item() < before


def test_quick_dropout_drops_its_share_and_follows_torchs_seed():
    dropout, ones = torch.nn.Dropout(0.1), torch.ones(301, 333)
    torch.manual_seed(0)
    torchs = dropout(ones)
    with QuickDropout():
        torch.manual_seed(0)
        first, second = dropout(ones), dropout(ones)
        torch.manual_seed(0)
        # As attention calls it.
        assert torch.equal(torch.nn.functional.dropout(ones, p=0.1, training=True), first)
        assert torch.equal(dropout.eval()(ones), ones)
    assert not torch.equal(first, second) and not torch.equal(first, torchs)
    assert (first == 0).float().mean().item() == pytest.approx(0.1, abs=0.005)
    assert first.mean().item() == pytest.approx(1, abs=0.005)
