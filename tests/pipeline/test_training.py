import math

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from spacy_admul.annotations import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.experiments.tagging import as_examples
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


def test_missing_gold_stops_training(train, encoder):
    nlp = train(encoder, steps=0)
    with pytest.raises(AdmulError, match="no gold"):
        nlp.update([Example.from_dict(nlp.make_doc(TEXT), {})])


def test_labels_follow_words_that_the_tokenizer_cuts_differently(nlp):
    words, spaces = ["well-worn", "path", "s", "x"], [True, False, True, False]
    gold = Sentence(words, [1, 0, 1, None], spaces=spaces).to_doc(nlp.vocab)
    labels = make_targets([Example(nlp.make_doc(gold.text), gold)]).metaphor.tolist()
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
    for _ in range(80):
        nlp.update(as_examples(nlp, metaphors + senses), sgd=optimiser)

    assert nlp.evaluate(as_examples(nlp, metaphors))["metaphor_f"] == 1
    assert not shared.equal(before)
    nlp.to_disk(tmp_path)
    assert scores(spacy.load(tmp_path)(TEXT)) == pytest.approx(scores(nlp(TEXT)), abs=1e-5)
    with pytest.raises(AdmulError, match="upstream"):
        nlp(TEXT, disable=["transformer"])
