"""Tagging on the CPU in int8, through ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

# ONNX Runtime sends telemetry unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

from spacy_admul.model.batching import batches_by_length
from spacy_admul.model.inputs import Window
from spacy_admul.runtime.hardware import int8_saturates, thread_count
from spacy_admul.runtime.int8_cache import int8_tensors
from spacy_admul.runtime.onnx_graph import GraphBuilder
from spacy_admul.runtime.weights import Weights

_BATCH_PIECES = 256


class OnnxEngine:
    """Each batch runs on one thread, and the threads share out the batches.

    That scales better than splitting each product, and leaves no thread pool to break in a fork.
    """

    def __init__(self, weights: Weights) -> None:
        tensors = {name: tensor.numpy() for name, tensor in int8_tensors(weights).items()}
        builder = GraphBuilder(weights.description.encoder_config, tensors, int8_saturates())
        graph = builder.build()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Every batch has another shape, so remembered memory plans would only pile up.
        options.enable_mem_pattern = False
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(a) for a in builder.external.values()]
        options.add_external_initializers(list(builder.external), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, windows: Sequence[Window]) -> list[np.ndarray]:
        """The tagging head's output for each window: (pieces, outputs)."""
        batches = list(batches_by_length(windows, _BATCH_PIECES, equal=True))

        def run(batch: list[int]) -> np.ndarray:
            ids = np.array([windows[i] for i in batch], np.int64)
            return self._session.run(None, {"ids": ids})[0]

        if len(batches) == 1:
            return list(run(batches[0]))
        with ThreadPoolExecutor(thread_count()) as pool:
            outputs = {
                i: rows
                for batch, result in zip(batches, pool.map(run, batches), strict=True)
                for i, rows in zip(batch, result, strict=True)
            }
        return [outputs[i] for i in range(len(windows))]
