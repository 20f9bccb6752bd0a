"""Where the time goes, and how near the encoder comes to what the machine can multiply."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import torch
from spacy.language import Language

from spacy_admul.pipeline.detector import detector_of
from spacy_admul.pipeline.shim import split_sentences
from spacy_admul.runtime.hardware import thread_count

_SIDE = 1024


def profile(nlp: Language, texts: Sequence[str]) -> dict[str, float]:
    """Rates are in billions of operations a second, counting the linear layers only."""
    detector = detector_of(nlp)
    predictor = detector.predictor
    start = perf_counter()
    docs = list(nlp.pipe(texts))
    total = perf_counter() - start
    windows = list(dict.fromkeys(predictor.splitter(split_sentences(docs)).windows))
    n_pieces = sum(map(len, windows))
    with ThreadPoolExecutor(thread_count()) as pool:
        start = perf_counter()
        predictor.engine.start(windows, pool)()
        inside = perf_counter() - start
    config = detector.description.encoder_config
    width = config["hidden_size"]
    per_piece = (
        2 * config["num_hidden_layers"] * width * (4 * width + 2 * config["intermediate_size"])
    )
    return {
        "encoder_share": inside / total,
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
