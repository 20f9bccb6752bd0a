import os
import string
from functools import partial
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import pytest
import spacy
import torch
from hypothesis import settings
from thinc.api import Adam
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from spacy_admul.corpora.user.marked import parse_marked
from spacy_admul.doc.gold import Sentence
from spacy_admul.evaluation.running import as_examples

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

MARKED = [
    "Prices M_soared in the shop .",
    "The bird soared in the sky .",
    "She M_attacked his idea .",
    "The dog attacked his leg .",
    "A M_flood of letters came .",
    "A flood of water came .",
]
SENSES = [("The bank was steep .", 1, 0), ("They run a shop .", 1, 1), ("They run fast .", 1, 0)]


@pytest.fixture(scope="session")
def assets():
    if not os.environ.get("ADMUL_ASSETS"):
        pytest.skip("ADMUL_ASSETS names no folder of corpora")
    return Path(os.environ["ADMUL_ASSETS"]).absolute()


@pytest.fixture(scope="session")
def metaphors():
    sentences = [Sentence(*parse_marked(line), meta={"doc": line}) for line in MARKED]
    for sentence in sentences:
        sentence.pos = ["VERB" if word.endswith("ed") else "NOUN" for word in sentence.words]
    return sentences


@pytest.fixture(scope="session")
def senses():
    return [
        Sentence(words, [label if i == at else None for i in range(len(words))], task="sense")
        for text, at, label in SENSES
        for words in [text.split()]
    ]


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """Saves a small random encoder of a Hugging Face family, with a tokenizer of letters."""
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    letters = string.ascii_letters + string.digits + string.punctuation
    words = {word.removeprefix("M_") for line in MARKED for word in line.split()}
    pieces = dict.fromkeys([*specials, *letters, *(f"##{c}" for c in letters), *sorted(words)])
    vocab = {piece: i for i, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    names = dict(zip(["cls_token", "pad_token", "sep_token", "unk_token"], specials, strict=True))

    def make(family, **extra):
        folder = tmp_path_factory.mktemp(family)
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
        config = AutoConfig.for_model(
            family, vocab_size=len(vocab), num_hidden_layers=2, pad_token_id=1, **sizes, **extra
        )
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(folder)
        PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder("bert")


@pytest.fixture(scope="session")
def train(metaphors, senses):
    """Trains a pipeline on both tasks."""

    def run(encoder, steps=80, rate=3e-3, config=None, **initialize):
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank("en")
        detector = nlp.add_pipe("admul", config={"precision": "float32", **(config or {})})
        detector.initialize(list, encoder=encoder, **initialize)
        optimiser = Adam(rate, use_averages=False)
        for _ in range(steps):
            nlp.update(as_examples(nlp, metaphors + senses), sgd=optimiser)
        return nlp

    return run


@pytest.fixture(scope="session")
def nlp():
    """The shipped default. Tests must leave it as it is."""
    nlp = spacy.blank("en")
    nlp.add_pipe("admul")
    return nlp


@pytest.fixture(scope="session")
def record_maker():
    """Makes English records with `parse`, which gives a text, its metaphors and its sentences."""

    def make_record(parse, id_, source, lacking=(), **meta):
        text, metaphors, sentences = parse(source)
        metaphors = [metaphor | dict.fromkeys(lacking) for metaphor in metaphors]
        return {
            "id": id_,
            "text": text,
            "lang": "en",
            "n_words": sum(sentence[2] for sentence in sentences),
            "n_metaphors": len(metaphors),
            "metaphors": metaphors,
            "sentences": sentences,
            "meta": meta,
        }

    return lambda parse: partial(make_record, parse)


@pytest.fixture(scope="session")
def scores():
    return lambda doc: [token._.metaphor_score for token in doc]


@pytest.fixture(scope="session")
def marks():
    return lambda doc: [token.text for token in doc if token._.is_metaphor]
