import os

import pytest
import spacy

DOWNLOADS = pytest.mark.skipif(not os.environ.get("ADMUL_DOWNLOAD"), reason="needs roberta-large")


@pytest.fixture(scope="session", params=["fast", pytest.param("accurate", marks=DOWNLOADS)])
def weights(request):
    return request.param


@pytest.fixture(scope="session")
def add_all(weights, tmp_path_factory):
    """Adds the three components to a blank pipeline."""
    lexicon = tmp_path_factory.mktemp("lexicon") / "idioms.txt"
    lexicon.write_text("spill the beans")

    def add(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("admul_spelling")
        nlp.add_pipe("admul_idioms", config={"lexicon": str(lexicon)})
        nlp.add_pipe("admul", config={"weights": weights} | config)
        return nlp

    return add


@pytest.fixture(scope="session")
def full(add_all):
    """All three components. Tests must leave it as it is."""
    return add_all()


@pytest.fixture(scope="session")
def results(marks, scores):
    """What the three components wrote."""
    return lambda doc: {
        "scores": scores(doc),
        "marks": marks(doc),
        "spans": [span.text for span in doc.spans["metaphors"]],
        "idioms": [(span.text, span.id_) for span in doc.spans["idioms"]],
        "corrected": [token._.corrected for token in doc],
    }
