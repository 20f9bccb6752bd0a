"""What happens on a GPU, with stand-ins for it."""

import json
import os
from pathlib import Path

import pytest
import spacy
import torch
from transformers import PreTrainedModel

from spacy_admul.errors import AdmulError
from spacy_admul.model import encoders
from spacy_admul.runtime import hardware, modules
from spacy_admul.runtime.predictor import make_predictor
from spacy_admul.runtime.trainer import Trainer

FORKED = "Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, ..."
TOO_OLD = "CUDA error: no kernel image is available for execution on the device\nSearch for ..."
OUT_OF_MEMORY = [
    torch.OutOfMemoryError("CUDA"),
    RuntimeError("MPS backend out of memory (MPS allocated: 8.00 GB, other allocations: ...)"),
]
CPU = torch.device("cpu")
STEP = {"rate": 0.1, "betas": (0.9, 0.99), "eps": 1e-8, "decay": 0.0, "clip": 1.0}


@pytest.fixture
def gpu(monkeypatch):
    """Two cards. Computing on them raises the error that is put in the list."""
    errors, ones = [], torch.ones

    def ones_anywhere(*size, device=None, **settings):
        if errors and device and device.type == "cuda":
            raise RuntimeError(errors[0])
        return ones(*size, **settings)

    monkeypatch.setattr(torch, "ones", ones_anywhere)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "GTX 780")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda d: (7 + (d.index or 0), 5))
    for remembered in (caches := (hardware._automatic_device, hardware._obstacle)):
        remembered.cache_clear()
    yield errors
    for remembered in caches:
        remembered.cache_clear()


def test_devices_follow_what_torch_sees(gpu):
    first, second = map(hardware.resolve_device, ("auto", "cuda:1"))
    assert (first.type, second.index) == ("cuda", 1)
    assert hardware.float_type("auto", first, training=True) == torch.float16
    assert hardware.float_type("auto", second, training=True) == torch.bfloat16
    for name, message in [("cuda:2", "sees 2 CUDA"), ("gpu", "not 'gpu'")]:
        with pytest.raises(AdmulError, match=message):
            hardware.resolve_device(name)


@pytest.mark.parametrize(
    ("error", "advice"),
    [(TOO_OLD, "no code for the GTX 780"), (FORKED, "not 'fork'"), ("Busy", "says: Busy")],
)
def test_an_unusable_card_is_passed_over_with_the_reason(gpu, error, advice):
    gpu.append(error)
    with pytest.warns(UserWarning, match=f"uses the CPU.*{advice}"):
        assert hardware.resolve_device("auto") == CPU
    with pytest.raises(AdmulError, match=advice):
        hardware.resolve_device("cuda")


def test_a_forked_worker_leaves_its_parents_gpu(gpu, monkeypatch, marks):
    devices = []

    def on_the_cpu(weights, device, precision):
        devices.append(device.type)
        return make_predictor(weights, CPU, precision)

    monkeypatch.setattr("spacy_admul.pipeline.shim.make_predictor", on_the_cpu)
    parent = spacy.blank("en")
    parent.add_pipe("admul")
    list(parent.pipe(["One.", "Two."], batch_size=1))
    gpu.append(FORKED)
    monkeypatch.setattr(os, "getpid", lambda: -1)
    with pytest.warns(UserWarning, match="A forked process"):
        assert marks(parent("Prices soared.")) == ["soared"]
    assert devices == ["cuda", "cpu"]


def test_no_kernel_comes_from_the_hub(make_encoder, monkeypatch):
    asked = []
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", lambda _, use, *a: asked.append(use))
    path = Path(make_encoder("bert"), "config.json")
    settings = json.loads(path.read_text()) | {"attn_implementation": "nobody/no-kernel"}
    path.write_text(json.dumps(settings))
    loaded, _ = encoders.load_pretrained(str(path.parent), None, {})
    rebuilt = encoders.rebuild(settings, loaded.state_dict())
    assert asked == [False]
    assert loaded.config._attn_implementation == rebuilt.config._attn_implementation == "sdpa"


def test_attention_never_goes_to_cudnn(encoder):
    module, _ = modules.from_encoder(encoder, tasks=[])
    enabled, is_enabled = [], torch.backends.cuda.cudnn_sdp_enabled
    module.encoder.register_forward_pre_hook(lambda *_: enabled.append(is_enabled()))
    module.encode([(0, 5, 2)])
    assert enabled == [False] and is_enabled()


@pytest.mark.parametrize("error", OUT_OF_MEMORY)
def test_tagging_shrinks_its_batch_for_a_while(train, encoder, scores, monkeypatch, error):
    nlp = train(encoder, steps=1)
    module, texts = nlp.get_pipe("admul").start_training().module, list("abcdefgh")
    expected = [scores(doc)[0] for doc in nlp.pipe(texts)]
    encode, sizes, room = module.encode, [], 2

    def small_memory(windows):
        if len(windows) > room:
            raise error
        sizes.append(len(windows))
        return encode(windows)

    monkeypatch.setattr(module, "encode", small_memory)
    assert [scores(doc)[0] for doc in nlp.pipe(texts)] == pytest.approx(expected, abs=1e-5)
    room = 8
    for _ in range(45):
        list(nlp.pipe(texts))
    assert (sizes[0], sizes[-1]) == (2, 8)
    room = 0
    with pytest.raises(AdmulError, match="even on the smallest batch"):
        nlp("a")


@pytest.mark.parametrize("error", OUT_OF_MEMORY)
def test_running_out_of_memory_neither_loses_nor_repeats_gradients(error):
    layer = torch.nn.Linear(1, 1, bias=False)
    trainer = Trainer(layer, CPU, "float32")

    def loss_of(batch):
        # Of the two halves, the first fits and the second doesn't.
        if sum(batch) > 16:
            raise error
        return layer(torch.tensor(batch).float()[:, None]).mean()

    trainer.backward([10], loss_of)
    trainer.backward(range(1, 9), loss_of)
    assert layer.weight.grad.item() == pytest.approx(14.5)
    with pytest.raises(AdmulError, match="out of memory"):
        trainer.backward([1, 99], loss_of)
    assert layer.weight.grad.item() == pytest.approx(14.5)


def stepped(precision, state=None):
    torch.manual_seed(0)
    trainer = Trainer(torch.nn.Linear(1, 1), CPU, precision)
    if state:
        trainer.load_state_dict(state)
    trainer.backward([0], lambda _: trainer.module(torch.ones(1)).sum())
    trainer.step(**STEP)
    return trainer


def test_clipping_needs_no_foreach_kernels(monkeypatch):
    for name in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(f"torch.nn.utils.clip_grad.{name}", lambda *_: False)
    (state, _) = stepped("float32").state_dict()["optimiser"]["state"].values()
    assert state["exp_avg"].item() == pytest.approx(0.1 * 0.5**0.5, rel=1e-4)


@pytest.mark.parametrize(("before", "after"), [("float32", "float16"), ("float16", "float32")])
def test_a_checkpoint_resumes_on_other_hardware(before, after):
    state = stepped(before).state_dict()
    weight = state["parameters"]["weight"].item()
    state["random"] = {"cuda": torch.zeros(16, dtype=torch.uint8)}
    resumed = stepped(after, state)
    assert resumed.module.weight.item() == pytest.approx(weight - 0.3, abs=1e-3)
    assert resumed.state_dict()["optimiser"]["state"][0]["step"] == 2
