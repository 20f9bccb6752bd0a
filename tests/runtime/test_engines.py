import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch

from spacy_admul.runtime import hardware, onnx_engine
from spacy_admul.runtime.predictor import make_predictor

TEXTS = [
    "The scandal rocked the government, and prices soared in the weeks that followed.",
    "He poured the milk into a glass.",
    "Her argument rests on shaky foundations, but she defended it fiercely.",
    "We are drowning in paperwork.",
    "The boat sank in the harbour after the storm.",
    "She attacked his idea.",
]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture(scope="module")
def run(scores):
    def run(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("admul", config={"device": "cpu", **config})
        return np.concatenate([scores(doc) for doc in nlp.pipe(TEXTS)])

    return run


@pytest.fixture(scope="module")
def reference(run):
    return run(precision="float32")


@pytest.mark.parametrize("precision", ["int8", "bfloat16"])
def test_tuned_paths_stay_near_float32(run, reference, precision):
    gaps = np.abs(run(precision=precision) - reference)
    assert 0 < gaps.mean() < 0.005 and gaps.max() < 0.06


@pytest.mark.parametrize(
    ("family", "activation"), [("bert", "gelu"), ("roberta", "gelu"), ("bert", "quick_gelu")]
)
def test_the_graph_computes_what_the_module_does(train, make_encoder, family, activation):
    encoder = make_encoder(family, hidden_act=activation, initializer_range=0.2)
    weights = train(encoder, steps=1).get_pipe("admul").weights
    for name, tensor in weights.tensors.items():
        if name.endswith(".bias"):
            tensor.normal_(std=0.5)
    sentences = [text.split() for text in TEXTS]
    reference, found = (
        make_predictor(weights, torch.device("cpu"), precision)(sentences)
        for precision in ("float32", "int8")
    )
    assert np.ptp(reference) > 0.2
    assert found == pytest.approx(reference, abs=0.02)


def test_the_unsigned_weights_for_older_cpus_give_the_same_scores(run, monkeypatch):
    usual = run()
    monkeypatch.setattr(onnx_engine, "int8_saturates", lambda: True)
    assert run() == pytest.approx(usual, abs=1e-6)


@pytest.mark.skipif(not Path("/proc/cpuinfo").exists(), reason="needs Linux's list of features")
def test_defaults_follow_the_cpu():
    features = set(Path("/proc/cpuinfo").read_text().split())
    has_vnni = bool(features & {"avx512_vnni", "avx_vnni"})
    assert onnx_engine.int8_saturates() == ("avx2" in features and not has_vnni)
    dtype = hardware.float_type("auto", torch.device("cpu"), training=True)
    assert dtype == (torch.bfloat16 if "avx512_bf16" in features else torch.float32)


def test_a_runtime_that_saturates_is_found_out(monkeypatch):
    def in_16_bits(session, outputs, inputs):
        pairs = inputs["rows"].reshape(16, -1, 2).astype(int).sum(2) * 127
        return [np.tile(pairs.clip(max=2**15 - 1).sum(1), (16, 1))]

    monkeypatch.setattr(onnx_engine.onnxruntime.InferenceSession, "run", in_16_bits)
    assert onnx_engine.int8_saturates.__wrapped__()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_default_path_stays_light_silent_and_within_its_cpus():
    script = """
import os, sys, spacy
nlp = spacy.blank("en")
assert "spacy_admul.pipeline.detector" not in sys.modules
nlp.add_pipe("admul", config={"device": "cpu"})
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
nlp("Prices soared.")
from spacy_admul.runtime.hardware import thread_count
heavy = {"peft", "nltk", "sklearn", "transformers.models.bert.modeling_bert"} & set(sys.modules)
print(os.environ["ORT_DISABLE_TELEMETRY"], thread_count(), heavy)
"""
    unset = ("ORT_DISABLE_TELEMETRY", "OMP_NUM_THREADS")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == "1 1 set()"


@needs_cuda
def test_cuda_stays_near_float32(run, reference):
    assert run(device="cuda") == pytest.approx(reference, abs=0.02)


@needs_cuda
@pytest.mark.parametrize("precision", ["auto", "float16"])
def test_cuda_trains(train, encoder, marks, precision):
    nlp = train(encoder, config={"device": "cuda", "precision": precision})
    assert marks(nlp("She attacked his idea.")) == ["attacked"]
