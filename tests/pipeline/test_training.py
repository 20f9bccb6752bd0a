import math

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from spacy_admul.doc.gold import TRAINED_AS, Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.running import as_examples
from spacy_admul.model.heads import LossWeights
from spacy_admul.outputs import METAPHOR
from spacy_admul.pipeline.targets import make_targets

TEXT = "She attacked his idea."


@pytest.mark.parametrize("family", ["bert", "deberta-v2"])
def test_overfit_save_and_reload(train, make_encoder, metaphors, scores, family, tmp_path):
    encoder = make_encoder(family)
    nlp = train(encoder)
    assert nlp.evaluate(as_examples(nlp, metaphors))["metaphor_f"] == 1
    nlp.config["initialize"]["components"]["admul"] = {"encoder": encoder}
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.initialize()
    assert scores(loaded(TEXT)) == pytest.approx(scores(nlp(TEXT)), abs=1e-5)
    assert loaded(TEXT)[1]._.metaphor_novelty == 0
    with pytest.raises(AdmulError, match="word classes"):
        spacy.load(tmp_path, config={"components.admul.words": "content"})(TEXT)


@pytest.mark.parametrize(
    "shape", [{"pair": {"marked": True}}, {"projection": 8}], ids=["pair", "projection"]
)
def test_other_shapes_overfit_and_reload(train, make_encoder, metaphors, scores, shape, tmp_path):
    # A random encoder's first state hardly depends on the rest, unless its weights start large.
    nlp = train(make_encoder("bert", initializer_range=0.2, hidden_dropout_prob=0.0), **shape)
    assert nlp.evaluate(as_examples(nlp, metaphors))["metaphor_f"] == 1
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.admul.precision": "float32"})
    assert scores(loaded(TEXT)) == pytest.approx(scores(nlp(TEXT)), abs=1e-5)
    assert all(score > 0 for score in scores(loaded("She attacked his idea " * 60)))


@pytest.mark.parametrize("marked", [True, False])
def test_only_the_marked_pair_form_tells_occurrences_apart(train, encoder, scores, marked):
    nlp = train(encoder, steps=5, pair={"marked": marked})
    first, _, second = scores(nlp("flood of flood"))
    assert (abs(first - second) > 1e-6) == marked


def test_a_corpus_can_be_trained_as_a_task_of_its_own(train, encoder, metaphors):
    nlp = train(encoder, steps=0)
    examples = as_examples(nlp, metaphors[:1])
    examples[0].reference.user_data[TRAINED_AS] = "essays"
    targets = make_targets(examples, [METAPHOR], LossWeights(tasks={"sense": 1, "essays": 1}))
    assert targets.outputs["metaphor"].isnan().all() and (targets.task == 1).all()
    assert targets.auxiliary.tolist() == metaphors[0].labels
    with pytest.raises(AdmulError, match="'essays', which has no weight"):
        nlp.update(examples)


def test_missing_gold_stops_training(train, encoder):
    nlp = train(encoder, steps=0)
    with pytest.raises(AdmulError, match="no gold"):
        nlp.update([Example.from_dict(nlp.make_doc(TEXT), {})])


def metaphor_targets(examples, **loss):
    return make_targets(examples, [METAPHOR], LossWeights(**loss)).outputs["metaphor"].tolist()


def test_teacher_is_mixed_with_gold_and_stands_in_where_there_is_none(nlp):
    sentence = Sentence(
        list("abcd"), [1, 0, None, None], teacher={"metaphor": [0.6, None, 0.3, None]}
    )
    found = metaphor_targets(as_examples(nlp, [sentence]), teacher_share=0.25)
    assert found == pytest.approx([0.9, 0, 0.3, math.nan], nan_ok=True)


def test_labels_follow_words_that_the_tokenizer_cuts_differently(nlp):
    words, spaces = ["well-worn", "path", "s", "x"], [True, False, True, False]
    gold = Sentence(words, [1, 0, 1, None], spaces=spaces).to_doc(nlp.vocab)
    labels = metaphor_targets([Example(nlp.make_doc(gold.text), gold)])
    assert labels == pytest.approx([1, 1, 1, math.nan, math.nan], nan_ok=True)


def test_the_scorer_skips_unlabelled_words_and_gives_silence_zero(nlp):
    def score(labels, marked):
        doc = Doc(nlp.vocab, ["a"] * len(labels))
        for i in marked:
            doc[i]._.is_metaphor = True
        gold = Sentence(["a"] * len(labels), labels).to_doc(nlp.vocab)
        result = nlp.get_pipe("admul").score([Example(doc, gold)])
        return [result[f"metaphor_{letter}"] for letter in "prf"]

    assert score([1, 1, 1, 0, None], [0, 3, 4]) == pytest.approx([1 / 2, 1 / 3, 2 / 5])
    assert score([1, 0, 0], []) == [0, 0, 0]


def test_training_through_a_listener(encoder, metaphors, senses, scores, tmp_path):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    transformer = nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "admul.AdMulListener.v1", "tok2vec": listener}
    nlp.add_pipe("admul", config={"model": model})
    nlp.initialize(lambda: as_examples(nlp, metaphors))
    shared = next(p for p in transformer.model.transformer.encoder.parameters())
    before = shared.detach().clone()
    optimiser = Adam(3e-3, L2=0, use_averages=False)
    for _ in range(120):
        nlp.update(as_examples(nlp, metaphors + senses), sgd=optimiser)

    assert nlp.evaluate(as_examples(nlp, metaphors))["metaphor_f"] == 1
    assert not shared.equal(before)
    nlp.to_disk(tmp_path)
    assert scores(spacy.load(tmp_path)(TEXT)) == pytest.approx(scores(nlp(TEXT)), abs=1e-5)
    with pytest.raises(AdmulError, match="upstream"):
        nlp(TEXT, disable=["transformer"])
