from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_admul.model.batching import batches_by_length, batches_by_slots, lay_out
from spacy_admul.model.inputs import PieceSplitter
from spacy_admul.model.typography import normalise_case, normalise_word
from spacy_admul.runtime import modules

WORDS = st.lists(st.text("abc .-", max_size=30), max_size=25)
WINDOWS = st.lists(st.lists(st.integers(2, 9), min_size=1, max_size=90).map(tuple), min_size=1)


@pytest.fixture(scope="module")
def splitter(encoder):
    return PieceSplitter(Path(encoder, "tokenizer.json").read_text("utf-8"), window=20)


@given(sentences=st.lists(WORDS, max_size=4))
def test_every_piece_is_kept_once_and_in_order(splitter, sentences):
    pieces = splitter(sentences * 2)
    flat = [piece for window in pieces.windows for piece in window]
    expected = [splitter._word_pieces(word) for words in sentences * 2 for word in words]
    assert [flat[place] for place in pieces.kept] == [piece for word in expected for piece in word]
    assert pieces.counts.tolist() == [len(word) for word in expected]
    assert all(len(window) <= 20 for window in pieces.windows)


def test_words_at_a_windows_edge_are_read_in_the_next(splitter):
    pieces = splitter([["a"] * 100])
    within = pieces.kept % 20
    assert within[2:-2].min() >= 3 and within[2:-2].max() <= 16


def test_pooling_takes_the_mean_of_a_words_pieces(splitter):
    pieces = splitter([["ab", " ", "c"]])
    assert pieces.pool(np.arange(5.0)[:, None])[:, 0].tolist() == [1.5, 0, 3]


def test_the_encoders_markers_are_ordinary_text(splitter):
    (window,) = splitter([["[SEP]", "[CLS]", "[PAD]"]]).windows
    assert not {0, 1, 2} & set(window[1:-1])


@given(windows=WINDOWS, pack=st.booleans())
def test_the_grid_holds_each_window_whole(windows, pack):
    layout = lay_out(windows, 1, pack=pack)
    assert layout.ids.flat[layout.places].tolist() == [piece for w in windows for piece in w]
    assert layout.positions.flat[layout.places].tolist() == [
        i for w in windows for i in range(len(w))
    ]
    assert (layout.segments >= 0).sum() == len(layout.places)


@given(windows=WINDOWS)
def test_batches_cover_the_windows_within_their_budget(windows):
    batches = list(batches_by_length(windows, 100))
    assert sorted(i for batch in batches for i in batch) == list(range(len(windows)))
    for lengths in ([len(windows[i]) for i in batch] for batch in batches):
        assert len(lengths) * max(lengths) <= 100


@given(windows=WINDOWS)
def test_a_windows_padding_is_the_same_alone_and_in_any_batch(windows):
    batches = list(batches_by_slots(windows, 100))
    assert sorted(i for batch, _ in batches for i in batch) == list(range(len(windows)))
    for batch, n_slots in batches:
        assert len(batch) * n_slots <= 100 and all(len(windows[i]) <= n_slots for i in batch)
        assert all(list(batches_by_slots([windows[i]], 100)) == [([0], n_slots)] for i in batch)


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v2"])
def test_batched_windows_get_the_states_that_transformers_gives_each_alone(make_encoder, family):
    module, _ = modules.from_encoder(make_encoder(family), tasks=[])
    windows = [(0, *range(5, 5 + length), 2) for length in (3, 70, 1, 40, 90, 12)]
    alone = [module.encoder(torch.tensor([window])).last_hidden_state[0] for window in windows]
    torch.testing.assert_close(module.encode(windows), torch.cat(alone), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("word", "read_as"),
    [
        ("n’t", "n't"),
        ("“", '"'),
        ("‘", '"'),
        ("``", '"'),
        ("—", "--"),
        ("…", "..."),
        ("laid-back", "laid - back"),
        ("so\u00adft\u200b", "soft"),
        ("MODERN", "modern"),
        ("NATO", "NATO"),
        ("\r\n", ""),
        ("https://example.org/a", ""),
    ],
)
def test_words_are_normalised(word, read_as):
    assert normalise_word(word) == read_as


@pytest.mark.parametrize(
    ("text", "lowered"),
    [
        ("PRICES SOAR", True),
        ("Prices Soar As Banks Fail", True),
        ("Ann met Bob in Rome .", False),
        ("I", False),
    ],
)
def test_case_is_lowered_only_where_it_carries_no_meaning(text, lowered):
    assert " ".join(normalise_case(text.split())) == (text.lower() if lowered else text)
