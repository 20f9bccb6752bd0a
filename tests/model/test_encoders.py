import shutil
import string
from pathlib import Path

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from tokenizers import Tokenizer

from spacy_admul.model.encoders import load_pretrained


def test_a_tokenizer_that_comes_as_a_sentencepiece_model_as_deberta_v3s(make_encoder, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(Path(make_encoder("deberta-v2"), name), tmp_path)
    text = "prices soared in the shop"
    SentencePieceTrainer.train(
        sentence_iterator=iter([text, string.ascii_lowercase]),
        model_prefix=tmp_path / "spm",
        vocab_size=40,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    _, tokenizer = load_pretrained(str(tmp_path), None, {})
    pieces = Tokenizer.from_str(tokenizer).encode(text, add_special_tokens=False).tokens
    assert pieces == SentencePieceProcessor(str(tmp_path / "spm.model")).encode(text, out_type=str)
