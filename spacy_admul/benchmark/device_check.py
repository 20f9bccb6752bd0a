"""Whether tagging and training are right on a device, with the CPU as the reference."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from spacy.language import Language
from thinc.api import Adam

from spacy_admul.benchmark.races import Bench
from spacy_admul.benchmark.texts import first_words
from spacy_admul.doc.gold import Sentence
from spacy_admul.evaluation.running import as_examples, values_on
from spacy_admul.model.inputs import Window
from spacy_admul.pipeline.detector import detector_of, make_nlp

_COMPARED_WORDS = 2000
# Wide enough for int8, the roughest precision that we tag in.
_MEAN_GAP, _SAME_LABELS = 0.01, 0.95
_STEPS, _BATCH_SENTENCES, _LONGEST_SENTENCE = 40, 8, 24
_LOSS_GAP = 0.02
_TIMES_THE_PEER = 5


@dataclass
class Finding:
    passed: bool
    text: str


class DeviceCheck:
    def __init__(self, bench: Bench, model: str) -> None:
        self._bench, self._model = bench, model
        texts = first_words(bench.samples[0].sentences, round(_COMPARED_WORDS * bench.scale))
        tokens = (text.split()[:_LONGEST_SENTENCE] for text in texts)
        # Any rule will do that the weights don't follow yet.
        self._sentences = [Sentence(t, [int(i % 2 == 0) for i in range(len(t))]) for t in tokens]

    def _nlp(self, device: torch.device | str, precision: str = "auto") -> Language:
        weights = self._bench.weights_of(self._model)
        return make_nlp(weights, device=str(device), precision=precision)

    def agreement(self) -> Iterator[Finding]:
        nlp = self._nlp(self._bench.device)
        ours = values_on(nlp, self._sentences)
        reference = values_on(self._nlp("cpu", "float32"), self._sentences)
        precision = detector_of(nlp).describe()["precision"]
        for output in detector_of(nlp).outputs:
            found, expected = ours.of(output), reference.of(output)
            name = f"{output.name} in {precision}"
            if output.labels:
                same = np.mean(found == expected)
                yield Finding(same >= _SAME_LABELS, f"{name}: {same:.1%} of labels are the same")
            else:
                gap = np.abs(found - expected).mean()
                yield Finding(gap <= _MEAN_GAP, f"{name}: the mean gap is {gap:.4f}")

    def training(self) -> Iterator[Finding]:
        """The last step is taken again from a checkpoint, on the device and on the CPU."""
        nlp = self._nlp(self._bench.device)
        trainer = detector_of(nlp).start_training()
        losses = [self._step(nlp) for _ in range(max(4, round(_STEPS * self._bench.scale)))]
        checkpoint = io.BytesIO()
        torch.save(trainer.state_dict(), checkpoint)
        last = self._step(nlp)
        yield Finding(last < losses[0], f"in {trainer.dtype}, loss {losses[0]:.3f} to {last:.3f}")
        del nlp, trainer
        for device in dict.fromkeys([self._bench.device, torch.device("cpu")]):
            nlp = self._nlp(device)
            checkpoint.seek(0)
            state = torch.load(checkpoint, map_location="cpu", weights_only=True)
            detector_of(nlp).start_training().load_state_dict(state)
            loss = self._step(nlp)
            # Another device draws other dropout masks.
            is_same = device == self._bench.device
            passed = math.isclose(loss, last, rel_tol=_LOSS_GAP) if is_same else loss < losses[0]
            yield Finding(passed, f"resumed on {device}, loss {loss:.3f}")

    def _step(self, nlp: Language) -> float:
        examples = as_examples(nlp, self._sentences[:_BATCH_SENTENCES])
        return nlp.update(examples, sgd=Adam(1e-4, use_averages=False))["admul"]

    def memory(self) -> Iterator[Finding]:
        nlp = self._nlp(self._bench.device)
        detector = detector_of(nlp)
        trainer = detector.start_training()
        sentences = self._sentences[:_BATCH_SENTENCES]
        windows = detector.predictor.splitter([s.words for s in sentences]).windows

        def loss_of(part: Sequence[Window]) -> torch.Tensor:
            with trainer.forward_pass():
                states = trainer.module.encode(part)
            return trainer.module.heads(states).mean() / trainer.loss_scale

        expected = values_on(nlp, sentences).scores
        with _short_of_memory(trainer.module, sum(map(len, windows))) as refusals:
            gap = np.abs(values_on(nlp, sentences).scores - expected).mean()
        passed = bool(refusals) and gap <= _MEAN_GAP
        yield Finding(passed, f"tagging, {len(refusals)} refusals: the mean gap is {gap:.4f}")

        trainer.backward(windows, loss_of)
        bias = trainer.module.heads.tagger.bias
        once = bias.grad.clone()
        with _short_of_memory(trainer.module, sum(map(len, windows))) as refusals:
            trainer.backward(windows, loss_of)
        # The bias's gradient is the same for any batch.
        batches = (bias.grad / once).mean().item()
        passed = bool(refusals) and math.isclose(batches, 2, rel_tol=0.01)
        yield Finding(passed, f"training, {len(refusals)} refusals: {batches:.2f} of 2 gradients")

    def speed(self) -> Iterator[Finding]:
        race = next(self._bench.tagging(self._model))
        passed = self._model != "fast" or race.ratio >= _TIMES_THE_PEER
        rates = f"{race.ours:,.0f} words a second, {race.ratio:.1f} times {race.peer_name}"
        yield Finding(passed or self._bench.device.type == "cpu", rates)


@contextmanager
def _short_of_memory(module: torch.nn.Module, n_pieces: int) -> Iterator[list[int]]:
    """A batch of that many pieces asks the device's own allocator for more than any has."""
    refusals: list[int] = []

    def allocate(_encoder: torch.nn.Module, _arguments: tuple, inputs: dict) -> None:
        ids = inputs["input_ids"]
        if ids.numel() >= n_pieces:
            refusals.append(ids.numel())
            torch.empty(2**50, dtype=torch.uint8, device=ids.device)

    with module.get_submodule("encoder").register_forward_pre_hook(allocate, with_kwargs=True):
        yield refusals
