import os
import shutil
from pathlib import Path

import huggingface_hub.constants
import pytest
import spacy
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.errors import AdmulError
from spacy_admul.pipeline.detector import detector_of, make_nlp
from spacy_admul.runtime import int8_cache
from spacy_admul.runtime.weights import Weights, name_for
from spacy_admul.training.card import render_card

STORED = Path(__file__).parents[1] / "stored" / "format-1"
TEXT = "She attacked his idea."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED / "pipeline" / "admul", tmp_path / "weights")


@pytest.fixture
def empty_caches(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)


def test_a_name_that_is_also_a_folder_never_picks_one_in_silence(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    shipped = Weights.load("fast")
    own = Weights.load(folder.rename("fast")).digest
    with pytest.raises(AdmulError, match=r"Write '\./fast' for the folder, or 'shipped:fast'"):
        make_nlp("fast")
    assert Weights.load(name_for(Path("fast"))).digest == own
    assert Weights.load("shipped:fast").digest == detector_of(make_nlp()).weights.digest != own
    # A copy of the shipped weights may have been fetched for use offline.
    shipped.save(Path("fast"))
    assert Weights.load("fast").folder == Path("fast").absolute()


@pytest.mark.parametrize("name", ["model.safetensors", "admul.json", "tokenizer.json"])
def test_a_truncated_or_missing_file_is_named(folder, name):
    file = folder / name
    file.write_bytes(file.read_bytes()[:-50])
    with pytest.raises(AdmulError, match=f"{name}.*damaged or cut short"):
        make_nlp(weights=folder)(TEXT)
    file.unlink()
    with pytest.raises(AdmulError, match=f"has no {name}"):
        make_nlp(weights=folder)


def test_a_wrong_folder_or_a_newer_format_is_explained(folder):
    with pytest.raises(AdmulError, match="no such folder"):
        make_nlp(weights="fastest")
    (folder / "admul.json").write_text('{"format_version": 3, "new": true}')
    with pytest.raises(AdmulError, match=r"format version 3.*Upgrade"):
        make_nlp(weights=folder)


@pytest.mark.parametrize(
    ("name", "megabytes"), [("fast", 35), ("accurate", 14), ("multilingual", 14)]
)
def test_shipped_weights_fit_their_size_and_their_card(name, megabytes):
    weights = Weights.load(name)
    assert sum(file.stat().st_size for file in weights.folder.iterdir()) <= megabytes * 1e6
    assert weights.description.records["scores"]["settings"]["weights_hash"] == weights.digest
    card = (weights.folder / "README.md").read_text("utf-8")
    assert card == render_card(name, weights.description)


@pytest.mark.usefixtures("empty_caches")
def test_accurate_offline_and_uncached_names_fast():
    with pytest.raises(AdmulError, match=r"roberta-large.*'fast'"):
        make_nlp(weights="accurate")(TEXT)


@pytest.mark.usefixtures("empty_caches")
def test_an_adapter_merges_to_what_was_trained_and_can_travel(
    train, make_encoder, scores, tmp_path
):
    base = make_encoder("roberta")
    trained = train(base, steps=30, rate=1e-2, lora={"rank": 4, "alpha": 8, "first_layer": 1})
    expected = scores(trained(TEXT))
    trained.get_pipe("admul").to_disk(tmp_path / "adapter")
    adapter = Weights.load(tmp_path / "adapter")
    assert all(name.startswith("heads.") or "layer.1" in name for name in adapter.tensors)

    merged = make_nlp(weights=tmp_path / "adapter", precision="float32")
    assert scores(merged(TEXT)) == pytest.approx(expected, abs=1e-4)
    merged.to_disk(tmp_path / "pipeline")
    merged.get_pipe("admul").start_training()
    assert merged.get_pipe("admul").weights.digest == adapter.digest
    assert scores(merged(TEXT)) == pytest.approx(expected, abs=1e-4)

    int8_cache.prepare(adapter, tmp_path / "offline")
    shutil.rmtree(base)
    shutil.rmtree(tmp_path / "assets")
    for precision in ("int8", "float32"):
        offline = make_nlp(weights=tmp_path / "offline", precision=precision)
        assert scores(offline(TEXT)) == pytest.approx(expected, abs=0.02)
    assert not (tmp_path / "assets").exists()
    assert scores(spacy.load(tmp_path / "pipeline")(TEXT)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.skipif(not os.environ.get("ADMUL_DOWNLOAD"), reason="downloads roberta-large")
def test_accurate_is_fetched_and_then_tags_offline(request, marks, scores, tmp_path):
    result = CliRunner().invoke(app, ["fetch", "accurate", "--to", str(tmp_path / "accurate")])
    assert result.exit_code == 0, result.output
    request.getfixturevalue("empty_caches")
    nlp = make_nlp(weights=tmp_path / "accurate")
    text = "The scandal rocked the government."
    docs = list(
        nlp.pipe([text, "She rocked the baby in her arms.", "</s> <mask>.\n\n" + text.upper()])
    )
    assert [marks(doc) for doc in docs[:2]] == [["rocked"], []]
    assert marks(docs[2])[-1] == "ROCKED"
    assert scores(nlp(text)) == pytest.approx(scores(docs[0]), abs=1e-3)
    shutil.rmtree(tmp_path / "accurate")
