from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, processors

from spacy_admul.model.pairs import PairSplitter
from spacy_admul.runtime import modules


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return Tokenizer.from_file(str(Path(encoder, "tokenizer.json")))


def shown(tokenizer, pieces):
    return [" ".join(map(tokenizer.id_to_token, window)) for window in pieces.windows]


@pytest.mark.parametrize(
    ("marked", "sentence"), [(False, "a flood a"), (True, "a flood [SEP] a [SEP]")]
)
def test_the_target_comes_first(tokenizer, marked, sentence):
    splitter = PairSplitter(tokenizer.to_str(), 150, marked=marked)
    pieces = splitter([["b"], ["a", "flood", "a"]], wanted=np.array([0, 0, 0, 1], bool))
    assert shown(tokenizer, pieces) == [f"[CLS] a [SEP] {sentence} [SEP]"]
    assert pieces.counts.tolist() == [0, 0, 0, 1]


def test_robertas_two_separators(tokenizer):
    roberta = Tokenizer.from_str(tokenizer.to_str())
    roberta.post_processor = processors.RobertaProcessing(("[SEP]", 2), ("[CLS]", 0))
    (window,) = PairSplitter(roberta.to_str(), 150, marked=False)([["a"]]).windows
    assert list(window) == roberta.encode("a", "a").ids


@given(words=st.lists(st.text("abc", min_size=1, max_size=30), min_size=1, max_size=30))
def test_every_piece_is_a_target_once_and_windows_fit(tokenizer, words):
    pieces = PairSplitter(tokenizer.to_str(), 24)([words])
    parts = [text.removeprefix("[CLS]").split("[SEP]") for text in shown(tokenizer, pieces)]
    assert all(target == marked for target, _, marked, *_ in parts)
    assert "".join(part[0] for part in parts).replace(" ", "").replace("#", "") == "".join(words)
    assert max(map(len, pieces.windows)) <= 24 and pieces.counts.sum() == len(parts)


def test_the_papers_feature_and_mean_on_deberta(make_encoder):
    module, weights = modules.from_encoder(make_encoder("deberta-v2"), tasks=[], pair={})
    pieces = modules.make_splitter(weights)([["a"], ["a", "flood", "of", "letters"]])
    firsts, means = module.eval()(pieces)
    # Alone, the shorter sequence has no padding to average over.
    states = module.encoder(torch.tensor(pieces.windows[:1])).last_hidden_state[0]
    heads = module.heads
    assert torch.allclose(means[0], states.mean(0), atol=1e-5)
    assert torch.allclose(
        heads(firsts)[0], heads.tagger(torch.tanh(heads.projection(states[0]))), atol=1e-5
    )
