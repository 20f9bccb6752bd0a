"""Tagging on the CPU in int8, through ONNX Runtime."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import cache, partial
from itertools import accumulate, pairwise

# ONNX Runtime sends telemetry unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

from spacy_admul.model.batching import batches_by_slots
from spacy_admul.model.inputs import Window
from spacy_admul.runtime.hardware import thread_count
from spacy_admul.runtime.int8_cache import int8_tensors
from spacy_admul.runtime.onnx_graph import GraphBuilder, graph_inputs, integer_product
from spacy_admul.runtime.weights import Weights

# Smaller batches wait for the weights to arrive from memory, and larger ones outgrow the cache.
_FEWEST_SLOTS, _MOST_SLOTS = 128, 512
_PROVIDERS = ["CPUExecutionProvider"]


@cache
def int8_saturates() -> bool:
    """Without VNNI, x86 sums products of unsigned and signed bytes in 16 bits, which overflow."""
    rows, weight = np.full((16, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(integer_product(weight), options, _PROVIDERS)
    (product,) = session.run(None, {"rows": rows})
    return not np.array_equal(product, rows.astype(np.int32) @ weight)


class OnnxEngine:
    """Each batch runs on one thread, and the threads share out the batches.

    That scales better than splitting each product, and leaves no thread pool to break in a fork.
    """

    def __init__(self, weights: Weights) -> None:
        config = weights.description.encoder_config
        # The wider the encoder, the less Python's share matters, and the more full batches do.
        self._tokens_a_thread = 3 * config["hidden_size"]
        tensors = {name: tensor.numpy() for name, tensor in int8_tensors(weights).items()}
        builder = GraphBuilder(config, tensors, int8_saturates())
        graph = builder.build()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Every batch has another shape, so remembered memory plans would only pile up.
        options.enable_mem_pattern = False
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(a) for a in builder.external.values()]
        options.add_external_initializers(list(builder.external), values)
        self._session = onnxruntime.InferenceSession(graph, options, _PROVIDERS)

    @property
    def tokens_at_once(self) -> int:
        threads = thread_count()
        return self._tokens_a_thread * threads if threads > 1 else sys.maxsize

    def start(self, windows: Sequence[Window], pool: Executor) -> Callable[[], list[np.ndarray]]:
        threads = thread_count()
        size = min(_MOST_SLOTS, max(_FEWEST_SLOTS, sum(map(len, windows)) // threads))
        batches = list(batches_by_slots(windows, size))
        runs: list[Callable] = []
        for batch, n_slots in batches:
            inputs = graph_inputs([windows[i] for i in batch], n_slots)
            run = partial(self._session.run, None, inputs)
            runs.append(pool.submit(run).result if threads > 1 and len(batches) > 1 else run)

        def finish() -> list[np.ndarray]:
            outputs: dict[int, np.ndarray] = {}
            for (batch, _), run in zip(batches, runs, strict=True):
                (rows,) = run()
                bounds = pairwise(accumulate((len(windows[i]) for i in batch), initial=0))
                outputs.update(zip(batch, (rows[start:end] for start, end in bounds), strict=True))
            return [outputs[i] for i in range(len(windows))]

        return finish
