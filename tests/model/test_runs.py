import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from spacy_admul.model.inputs import PieceSplitter
from spacy_admul.model.pairs import PairSplitter
from spacy_admul.model.typography import normalise_case, normalise_word


@pytest.fixture(scope="module")
def tokenizer():
    """Of XLM-R's kind."""
    pieces = ["<s>", "</s>", "<unk>", *"▁经济起飞了年,。20abs<>/", "经济", "起飞", "飞了", "▁ab"]
    scores = [(piece, -2.0 if piece == "起飞" else -1.0) for piece in pieces]
    tokenizer = Tokenizer(models.Unigram(scores, unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0), False)
    return tokenizer


def read(tokenizer, words, window=99):
    """All the pieces, and each word's."""
    pieces = PieceSplitter(tokenizer.to_str(), window)([["ab"], words])
    flat = [tokenizer.id_to_token(piece) for window in pieces.windows for piece in window]
    kept = iter(pieces.kept)
    by_word = ["|".join(flat[next(kept)] for _ in range(count)) for count in pieces.counts]
    return "".join(flat[4:-1]), by_word[1:]


def test_characters_and_words_are_read_as_the_same_natural_text(tokenizer):
    text = "▁经济起飞了,20年。"
    by_word = ["经济", "起|飞了", "飞了", ",", "2|0", "年", "。"]
    assert read(tokenizer, ["经济", "起飞", "了", "，", "20", "年", "。"]) == (text, by_word)
    by_character = ["经济", "经济", "起", "飞了", "飞了", ",", "2", "0", "年", "。"]
    assert read(tokenizer, list("经济起飞了，20年。")) == (text, by_character)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["经济", "ab", "ab", "起", "飞", "了"], "▁经济ab▁ab起飞了"),
        (["ab", "ab", "经济", ",", "ab"], "▁ab▁ab▁经济▁,▁ab"),
        (["经", "\n", "济", " ", "了"], "▁经济▁了"),
        (list("了</s>了"), "▁了▁<▁/s▁>▁了"),
    ],
)
def test_spaces_stay_where_they_belong(tokenizer, words, text):
    assert read(tokenizer, words)[0] == text


@given(words=st.lists(st.text("经济起飞了ab。\n", min_size=1, max_size=3), max_size=60))
def test_windows_give_each_word_the_same_pieces(tokenizer, words):
    by_word = read(tokenizer, words, window=12)[1]
    assert by_word == read(tokenizer, words, window=999)[1]
    assert [bool(pieces) for pieces in by_word] == [bool(word.strip()) for word in words]


def test_a_pairs_target_is_the_pieces_that_overlap_it(tokenizer):
    pieces = PairSplitter(tokenizer.to_str(), 150)([["经", "济", "了"]])
    shown = ["".join(map(tokenizer.id_to_token, window)) for window in pieces.windows]
    assert shown[:2] == ["<s>经济</s></s>▁</s>经济</s>了</s>"] * 2
    assert shown[2] == "<s>了</s></s>▁经济</s>了</s></s>"


@pytest.mark.parametrize(
    ("word", "read_as"),
    [("می\u200cرود", "می\u200cرود"), ("👩\u200d🔬", "👩🔬"), ("İSTİLASI", "istilası")],
)
def test_words_of_other_languages_keep_their_spelling(word, read_as):
    assert normalise_word(word) == read_as


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("Die Regierung Merkel plant Steuern", None),
        ("Neue Wege", None),
        ("北约 NATO 扩张", None),
        ("Prices Soar as Banks Fail", "prices soar as banks fail"),
        ("FİYAT KIRDI", "fiyat kırdı"),
    ],
)
def test_capitals_outside_english(text, read_as):
    assert " ".join(normalise_case(text.split(), english=False)) == (read_as or text)
