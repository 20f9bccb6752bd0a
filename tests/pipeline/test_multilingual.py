import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import huggingface_hub.constants
import pytest
import spacy
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.word_labels import WordLabels
from spacy_admul.outputs import DOMAIN, METAPHOR
from spacy_admul.pipeline.detector import detector_of, make_nlp
from spacy_admul.runtime import int8_cache, modules
from spacy_admul.runtime import weights as weights_module
from spacy_admul.runtime.weights import Weights

REVISION = "a" * 40
TEXT = "Die Preise steigen."


@pytest.fixture
def hub(make_encoder, monkeypatch, tmp_path):
    """A cache that holds one encoder, and no network."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    snapshot = tmp_path / "hub" / "models--a--xlm-roberta" / "snapshots" / REVISION
    return Path(shutil.copytree(make_encoder("xlm-roberta"), snapshot))


@pytest.fixture
def folder(hub, monkeypatch, tmp_path):
    """An adapter for any language, without its tokenizer."""
    lora = {"rank": 2, "alpha": 4, "first_layer": 1}
    module, weights = modules.from_encoder(str(hub), tasks=["sense"], lora=lora)
    weights = modules.snapshot(module, weights)
    description = replace(
        weights.description, encoder="a/xlm-roberta", revision=REVISION, lang="xx"
    )
    weights = replace(weights, description=description)
    weights.save(tmp_path / "weights")
    monkeypatch.setattr(weights_module, "_LARGEST_TOKENIZER_BYTES", 100)
    weights.without_large_tokenizer().save(tmp_path / "weights")
    return tmp_path / "weights"


def pipeline(lang, weights, **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("admul", config={"weights": str(weights), **config})
    return nlp


def test_the_tokenizer_comes_from_the_hub_and_travels_with_the_encoder(folder, scores, tmp_path):
    assert not (folder / "tokenizer.json").exists()
    nlp = pipeline("de", folder)
    expected = scores(nlp(TEXT))
    assert len(set(expected)) == 4
    assert scores(pipeline("de", "unused").from_bytes(nlp.to_bytes())(TEXT)) == expected
    assert scores(pickle.loads(pickle.dumps(nlp))(TEXT)) == expected
    nlp.to_disk(tmp_path / "pipeline")
    int8_cache.prepare(Weights.load(folder), tmp_path / "offline")
    shutil.rmtree(tmp_path / "hub")
    shutil.rmtree(tmp_path / "assets")
    assert scores(spacy.load(tmp_path / "pipeline")(TEXT)) == expected
    (tmp_path / "offline" / "encoder.safetensors").unlink()  # A warm start doesn't read it.
    offline = pipeline("xx", tmp_path / "offline", precision="int8")
    assert scores(offline(TEXT)) == pytest.approx(expected, abs=0.02)


def test_offline_only_shipped_weights_are_sent_to_fetch(folder, monkeypatch, tmp_path):
    shutil.rmtree(tmp_path / "hub")
    with pytest.raises(AdmulError, match=r"nlp\.to_disk"):
        pipeline("de", folder)(TEXT)
    monkeypatch.setattr(weights_module, "_SHIPPED_FOLDER", tmp_path)
    folder.rename(tmp_path / "multilingual")
    with pytest.raises(AdmulError, match="fetch multilingual --to"):
        pipeline("de", "shipped:multilingual")(TEXT)


def test_english_weights_name_the_multilingual_ones():
    with pytest.raises(AdmulError, match="weights='multilingual'"):
        pipeline("de", "fast")(TEXT)


def test_our_lexicon_is_for_english_and_the_users_for_every_language(folder, tmp_path):
    weights = Weights.load(folder)
    weights.description.outputs = [METAPHOR, replace(DOMAIN, learned=True)]
    for name in ("heads.tagger.weight", "heads.tagger.bias"):
        shape = (weights.description.width, *weights.tensors[name].shape[1:])
        weights.tensors[name] = weights.tensors[name].new_zeros(shape)
    weights.lexicons = {"domain": WordLabels({"gift": {"": ["MONEY"]}})}
    weights.save(folder)
    (tmp_path / "own.csv").write_text("word,domain\nsteigen,UP\n")

    def domains(lang):
        nlp = pipeline(lang, folder, threshold=0, domains=str(tmp_path / "own.csv"))
        return [token._.metaphor_domain for token in nlp("Gift stieg steigen")]

    heads = DOMAIN.labels[0]
    assert domains("en") == ["MONEY", heads, "UP"]
    assert domains("de") == [heads, "UP", "UP"]
    assert domains("xx") == [heads, heads, "UP"]


def test_a_sample_is_coded_scored_and_trained_on(folder, monkeypatch, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("".join(f"Die Preise explodieren seit {n} Tagen.\n" for n in range(8)))
    run("predict", "a.txt", "--lines", "--weights", folder, "-o", "out.jsonl")
    run("sample", "out.jsonl", "--domain", "-o", "sheet.csv")
    sheet = (
        Path("sheet.csv").read_text("utf-8-sig").replace("explodieren,,,", "explodieren,1,FIRE,")
    )
    Path("sheet.csv").write_text(sheet.replace(",,,", ",0,,"), "utf-8")
    run("evaluate", "sheet.csv", "--weights", folder, "--lang", "de", "-o", "scores.json")
    assert json.loads(Path("scores.json").read_text())["settings"]["lang"] == "xx"
    with pytest.raises(AdmulError, match="--start multilingual"):
        run("train", "sheet.csv", "--lang", "de", "-o", "own")
    run("train", "sheet.csv", "--start", folder, "--lang", "de", "--epochs", 1, "-o", "own")
    own = detector_of(make_nlp(Path("own"))).weights
    assert own.description.lang == "xx" and own.own_tokenizer is None
    assert list(own.lexicons["domain.de"].entries) == ["explodieren"]

    int8_cache.prepare(Weights.load(folder), Path("offline"))
    shutil.rmtree("hub")
    run("train", "sheet.csv", "--start", "offline", "--epochs", 1, "-o", "own-offline")
    assert run("predict", "a.txt", "--weights", "own-offline", "--precision", "float32")
    assert "domain.de" in Weights.load("own-offline").lexicons
