from dataclasses import replace

import pytest
import spacy
import torch

from spacy_admul.paraphrase import masked_words
from spacy_admul.paraphrase.ranker import Logistic, Ranker
from spacy_admul.runtime.quantise import quantise
from spacy_admul.runtime.weights import Weights

# What the stand-in would put in any blank, likeliest first.
GUESSES = [
    *("warm", "angry", "hostile"),
    *("soared", "soar", "soaring", "ing", "fell", "plunged", "rose", "increased", "rises"),
    *("rising", "grew", "jumped", "climbed", "surged"),
]
WIDTH = 16


@pytest.fixture(scope="session")
def small_encoder():
    """One random layer under the real tokenizer. Only the head's biases mean anything."""
    from tokenizers import Tokenizer

    accurate = Weights.load("shipped:accurate")
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = accurate.description.encoder_config | sizes
    layer = "encoder.encoder.layer.0."
    linear = [f"attention.self.{part}" for part in ("query", "key", "value")]
    linear += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["encoder.embeddings.", layer + "attention.output.", layer + "output."]
    shapes = {"heads.tagger.weight": (WIDTH, WIDTH), "heads.tagger.bias": (WIDTH,)}
    for table, rows in {"word": config["vocab_size"], "position": 514, "token_type": 1}.items():
        shapes[f"encoder.embeddings.{table}_embeddings.weight"] = (rows, WIDTH)
    for name in linear:
        shapes |= {f"{layer}{name}.weight": (WIDTH, WIDTH), f"{layer}{name}.bias": (WIDTH,)}
    for name in [*(f"{prefix}LayerNorm" for prefix in norms), "heads.norm"]:
        shapes |= {f"{name}.weight": (WIDTH,), f"{name}.bias": (WIDTH,)}
    generator = torch.Generator().manual_seed(0)
    tensors = {
        name: 0.1 * torch.randn(shape, generator=generator) for name, shape in shapes.items()
    }
    bias = torch.full((config["vocab_size"],), -60.0)
    vocabulary = Tokenizer.from_str(accurate.tokenizer).get_vocab()
    for rank, word in enumerate(GUESSES):
        if "Ġ" + word in vocabulary:
            bias[vocabulary["Ġ" + word]] = -float(rank)
    description = replace(accurate.description, encoder_config=config, lora=None, records={})
    return Weights(description, quantise(tensors) | {"heads.word.bias": bias}, accurate.tokenizer)


@pytest.fixture(scope="module")
def stand_in(small_encoder):
    """With a ranker that only follows the encoder."""
    ranker = Ranker(Logistic({"restated": 1}, 30), Logistic({}, -9), None)
    load = Ranker.load
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(masked_words, "load_encoder", lambda detector=None: small_encoder)
        patch.setattr(Ranker, "load", lambda path: replace(ranker, people=load(path).people))
        yield


@pytest.fixture(scope="module")
def paraphrasing(stand_in):
    nlp = spacy.blank("en")
    nlp.add_pipe("admul")
    nlp.add_pipe("admul_paraphrase", config={"words": "content"})
    return nlp


@pytest.fixture(scope="session")
def offered():
    return lambda doc: {
        token.text: token._.metaphor_paraphrases for token in doc if token._.metaphor_paraphrases
    }
