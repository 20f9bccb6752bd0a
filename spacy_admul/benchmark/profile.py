"""Where the time goes, and how near the encoder comes to what the machine can multiply."""

from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import torch
from spacy.language import Language

from spacy_admul.model.inputs import Window
from spacy_admul.pipeline.detector import detector_of

_SIDE = 1024


def profile(nlp: Language, texts: Sequence[str]) -> dict[str, float]:
    """Rates are in billions of operations a second, counting the linear layers only."""
    detector = detector_of(nlp)
    predictor = detector.predictor
    engine, inside, n_pieces = predictor.engine, 0.0, 0

    def timed(windows: Sequence[Window]) -> Any:
        nonlocal inside, n_pieces
        start = perf_counter()
        outputs = engine(windows)
        inside += perf_counter() - start
        n_pieces += sum(map(len, windows))
        return outputs

    predictor.engine = timed
    start = perf_counter()
    deque(nlp.pipe(texts), 0)
    total = perf_counter() - start
    predictor.engine = engine
    config = detector.description.encoder_config
    width = config["hidden_size"]
    per_piece = (
        2 * config["num_hidden_layers"] * width * (4 * width + 2 * config["intermediate_size"])
    )
    return {
        "outside_encoder": 1 - inside / total,
        "encoder_rate": n_pieces * per_piece / inside / 1e9,
        "matrix_rate": _matrix_rate(detector.device),
    }


def _matrix_rate(device: torch.device) -> float:
    """The best of several large products: int8 on a CPU, float16 on a GPU."""
    on_cpu = device.type == "cpu"
    side = _SIDE if on_cpu else 8 * _SIDE
    square = torch.ones(side, side, dtype=torch.int8 if on_cpu else torch.float16, device=device)
    times = []
    for _ in range(20):
        start = perf_counter()
        # Reading a value waits for the device.
        (torch._int_mm(square, square) if on_cpu else square @ square)[0, 0].item()
        times.append(perf_counter() - start)
    return 2 * side**3 / min(times) / 1e9
