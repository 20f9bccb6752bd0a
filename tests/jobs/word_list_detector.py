"""A detector that marks a few known words, for testing everything around the model."""

import os
import signal
from pathlib import Path

import numpy as np
import spacy

from spacy_admul.doc.fields import token_defaults, write_predictions
from spacy_admul.doc.sentences import sentence_bounds
from spacy_admul.doc.words import word_mask
from spacy_admul.jobs import tagging
from spacy_admul.outputs import STANDARD
from spacy_admul.paraphrase import masked_words
from spacy_admul.pipeline import paraphrases

CLASSES = {"soared": "VERB", "rose": "VERB", "flood": "NOUN", "storms": "NOUN"}
VIVIDNESS = {"soared": 0.8, "rose": 0.1, "flood": 0.7, "storms": 0.6}
DOMAINS = {"soared": "HEIGHT", "rose": "HEIGHT", "flood": "WATER", "storms": "WEATHER"}
# Names a file that holds a signal. The first process to tag "HALT" takes it, and gets the signal.
HALT_FILE = "ADMUL_TEST_HALT_FILE"
SMALL_BATCH = 2_000


class WordListDetector:
    def __init__(self, nlp, name, threshold, has_novelty):
        self.threshold, self.has_novelty = threshold, has_novelty
        names = STANDARD if has_novelty else ["metaphor", "word_class"]
        self.outputs = [STANDARD[name] for name in names]

    def describe(self):
        return {
            "weights_hash": "0",
            "threshold": self.threshold,
            "has_novelty": self.has_novelty,
            "outputs": [output.key for output in self.outputs],
            "lang": "en",
        }

    def __call__(self, doc):
        words = [token.lower_ for token in doc]
        if "halt" in words and HALT_FILE in os.environ:
            halt(Path(os.environ[HALT_FILE]))
        scores = np.array([0.9 * (word in CLASSES) for word in words])
        # Like a real model's, a score depends on its sentence.
        for start, end in sentence_bounds(doc):
            scores[start:end] += 0.1 / (end - start)
        is_word = word_mask(doc)
        marked = is_word & (scores >= self.threshold)
        classes = np.array([CLASSES.get(word, "X") for word in words], object)
        values = {
            "metaphor_score": scores,
            "metaphor_novelty": 0.25 * marked,
            "metaphor_pos": np.where(marked, classes, ""),
            "metaphor_vividness": np.array([VIVIDNESS.get(word, 0.0) for word in words]),
            "metaphor_domain": np.where(marked, [DOMAINS.get(word, "OTHER") for word in words], ""),
        }
        write_predictions(
            doc,
            marked=marked.tolist(),
            n_words=int(is_word.sum()),
            values={output.field: values[output.field].tolist() for output in self.outputs},
            defaults=token_defaults(STANDARD.values()),
            spans_key="metaphors",
            prefix="",
        )
        return doc


class WordListParaphraser:
    digest = "0"

    def __init__(self, encoder):
        self.words = {"soared": ["rose", "grew"], "rose": ["increased"]}

    def __call__(self, places):
        return [self.words.get(place.word, []) for place in places]


def halt(path):
    if path.exists():
        name = path.read_text()
        path.unlink()
        signal.raise_signal(signal.Signals[name])


@spacy.Language.factory("word_list_detector")
def make_detector(nlp, name, threshold: float, has_novelty: bool):
    return WordListDetector(nlp, name, threshold, has_novelty)


def load_pipeline(settings):
    nlp = spacy.blank("en")
    config = {
        "threshold": settings.get("threshold", 0.5),
        "has_novelty": settings.get("weights") != "no-novelty",
    }
    nlp.add_pipe("word_list_detector", name="admul", config=config)
    return nlp


def dask_setup(worker):
    tagging.load_pipeline = load_pipeline
    masked_words.load_encoder = lambda detector: None
    paraphrases.Paraphraser = WordListParaphraser
