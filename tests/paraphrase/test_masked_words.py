import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.paraphrase.masked_words import load_encoder


def test_without_a_network_it_says_what_to_do(monkeypatch):
    def unreachable(*arguments, **settings):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    with pytest.raises(AdmulError, match=r"Paraphrases need .*no route.*fetch accurate --to DIR"):
        load_encoder()
