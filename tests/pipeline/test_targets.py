import spacy

from spacy_admul.doc.gold import Sentence
from spacy_admul.evaluation.running import as_examples
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.model.heads import LossWeights
from spacy_admul.outputs import DOMAIN, METAPHOR
from spacy_admul.pipeline.targets import make_targets


def test_multilingual_training_takes_the_lexicon_to_be_english():
    sentences = [
        Sentence(["gifts"], [1], pos=["NOUN"]),
        Sentence(["Gift"], [1], pos=["NOUN"], meta={"lang": "de"}),
    ]
    targets = make_targets(
        as_examples(spacy.blank("xx"), sentences),
        [METAPHOR, DOMAIN],
        LossWeights(outputs={DOMAIN.name: 1}),
        {DOMAIN.name: WordLabels({"gift": {"": ["MONEY"]}})},
    )
    english, german = targets.outputs[DOMAIN.name]
    assert english == DOMAIN.labels.index("MONEY")
    assert german.isnan()
