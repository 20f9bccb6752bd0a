"""A BERT-family encoder and the tagging head as an ONNX graph, with int8 matrix products.

The graph is built from the tensors at load time, so a weights folder holds no program. Each row
of activations gets its own scale: ONNX Runtime's stock scheme takes one scale from the whole
batch, which makes a text's scores depend on its neighbours.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import GraphProto, TensorProto, helper, numpy_helper

from spacy_admul.model.admul import first_position
from spacy_admul.model.inputs import Window
from spacy_admul.runtime.quantise import SCALE, SPREAD

_FUSED = "com.microsoft"
_INLINE_BYTES = 64
_INPUTS: dict[str, tuple[int, list[str | int]]] = {
    "ids": (TensorProto.INT64, ["pieces"]),
    "positions": (TensorProto.INT64, ["pieces"]),
    "slot_of_piece": (TensorProto.INT64, ["pieces"]),
    "piece_in_slot": (TensorProto.INT64, ["windows", "slots"]),
    "mask": (TensorProto.FLOAT, ["windows", 1, "slots", "slots"]),
}
# The byte that stands for zero. GELU is never far below zero, so it gets more levels above.
_SIGNED_ZERO, _ACTIVATED_ZERO = 128, 32
_LOWEST_ACTIVATION = -0.17
_QUICK_GELU_GAIN = 1.702


def graph_inputs(windows: Sequence[Window], n_slots: int) -> dict[str, np.ndarray]:
    """Pieces lie end to end. Only attention sees them padded, with `n_slots` for each window."""
    filled = np.arange(n_slots) < np.array([len(window) for window in windows])[:, None]
    slots = np.flatnonzero(filled).astype(np.int64)
    mask = np.where(filled, np.float32(0), np.float32(-1e9))
    return {
        "ids": np.array([piece for window in windows for piece in window], np.int64),
        "positions": slots % n_slots,
        "slot_of_piece": slots,
        # An empty slot repeats its window's last piece.
        "piece_in_slot": filled.cumsum(dtype=np.int64).reshape(filled.shape) - 1,
        "mask": mask[:, None, None, :].repeat(n_slots, 2),
    }


def integer_product(weight: np.ndarray) -> bytes:
    """A graph that multiplies `rows` of unsigned bytes by this matrix."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weight"], ["product"])],
        "product",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("product", TensorProto.INT32, None)],
        [numpy_helper.from_array(weight, "weight")],
    )
    return _serialised(graph)


def _serialised(graph: GraphProto) -> bytes:
    opsets = [helper.make_opsetid("", 23), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()


class GraphBuilder:
    """The graph maps `graph_inputs` to (pieces, outputs)."""

    def __init__(
        self, config: dict[str, Any], tensors: dict[str, np.ndarray], unsigned: bool
    ) -> None:
        self._config = config
        self._tensors = tensors
        self._unsigned = unsigned
        self._nodes: list[Any] = []
        self._initializers: list[Any] = []
        self.external: dict[str, np.ndarray] = {}
        n_pieces = self._op("Shape", "ids")
        self._zeros = {
            zero: self._op("Expand", np.uint8(zero), n_pieces)
            for zero in (_SIGNED_ZERO, _ACTIVATED_ZERO)
        }
        # One product gives each piece three rows: its query, its key and its value.
        first = self._op("Mul", "piece_in_slot", np.int64(3))
        self._rows_in_slots = [self._op("Add", first, np.int64(part)) for part in range(3)]

    def build(self) -> bytes:
        states = self._embed()
        for i in range(self._config["num_hidden_layers"]):
            prefix = f"encoder.encoder.layer.{i}."
            states = self._feed_forward(self._attend(states, prefix + "attention."), prefix)
        product = self._op("MatMul", states, self._tensors["heads.tagger.weight"].T)
        output = self._op("Add", product, self._tensors["heads.tagger.bias"])
        graph = helper.make_graph(
            self._nodes,
            "admul",
            [helper.make_tensor_value_info(name, *form) for name, form in _INPUTS.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._initializers,
        )
        return _serialised(graph)

    def _embed(self) -> str:
        prefix = "encoder.embeddings."
        table = prefix + "word_embeddings.weight"
        rows = self._op(
            "Cast", self._op("Gather", self._tensors[table], "ids"), to=TensorProto.FLOAT
        )
        scales = self._op("Gather", self._tensors[table + SCALE][:, None], "ids")
        positions = self._tensors[prefix + "position_embeddings.weight"]
        positions = positions[first_position(self._config) :]
        positions = positions + self._tensors[prefix + "token_type_embeddings.weight"][0]
        used = self._op("Gather", positions, "positions")
        return self._norm(self._op("Add", self._op("Mul", rows, scales), used), prefix)

    def _attend(self, states: str, prefix: str) -> str:
        names = [f"{prefix}self.{part}" for part in ("query", "key", "value")]
        as_rows = np.array([-1, self._config["hidden_size"]], np.int64)
        rows = self._op("Reshape", self._product(states, names), as_rows)
        query, key, value = (self._op("Gather", rows, slots) for slots in self._rows_in_slots)
        query = self._op("Add", query, self._tensors[names[0] + ".bias"])
        # Softmax cancels the keys' bias. The values' passes through it, into the next layer's.
        heads = self._config["num_attention_heads"]
        mixed = self._op(
            "Attention", query, key, value, "mask", q_num_heads=heads, kv_num_heads=heads
        )
        mixed = self._op("Gather", self._op("Reshape", mixed, as_rows), "slot_of_piece")
        name = prefix + "output.dense"
        passed = self._tensors[names[2] + ".bias"] / self._tensors.get(f"{name}.weight{SPREAD}", 1)
        passed = self._tensors[name + ".weight"] @ passed * self._tensors[f"{name}.weight{SCALE}"]
        projected = self._op("Add", self._product(mixed, [name]), self._bias(name) + passed)
        return self._norm(self._op("Add", projected, states), prefix + "output.")

    def _feed_forward(self, states: str, prefix: str) -> str:
        up, down = prefix + "intermediate.dense", prefix + "output.dense"
        if self._config["hidden_act"] == "gelu":
            gain = 1.0
            inner = self._op("BiasGelu", self._product(states, [up]), self._bias(up), domain=_FUSED)
        else:
            # The runtime has a far quicker kernel for alpha = 1, so the products bring the gain.
            gain = _QUICK_GELU_GAIN
            inner = self._op("Add", self._product(states, [up], gain), gain * self._bias(up))
            inner = self._op("QuickGelu", inner, alpha=1.0, domain=_FUSED)
        projected = self._product(inner, [down], 1 / gain, lowest=gain * _LOWEST_ACTIVATION)
        projected = self._op("Add", projected, self._bias(down))
        return self._norm(self._op("Add", projected, states), prefix + "output.")

    def _bias(self, name: str) -> np.ndarray:
        return self._tensors[name + ".bias"]

    def _norm(self, states: str, prefix: str) -> str:
        # Not SkipLayerNormalization, which fuses the additions but is several times slower.
        weight, bias = (self._tensors[f"{prefix}LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", states, weight, bias, epsilon=epsilon)

    def _product(
        self, states: str, names: list[str], gain: float = 1.0, lowest: float | None = None
    ) -> str:
        """Linear layers side by side, without biases. `lowest` is a known bound on `states`."""
        if (spread := self._tensors.get(f"{names[0]}.weight{SPREAD}")) is not None:
            states = self._op("Mul", states, 1 / spread.astype(np.float32))
        zero = _ACTIVATED_ZERO if lowest else _SIGNED_ZERO
        last_axis = np.array([1], np.int64)
        sizes = states if lowest else self._op("Abs", states)
        largest = self._op("ReduceMax", sizes, last_axis, keepdims=0)
        steps = self._op("Mul", largest, np.float32(1 / (255 - zero)))
        steps = self._op("Max", steps, np.float32(-lowest / zero if lowest else 1e-12))
        weight = np.concatenate([self._tensors[name + ".weight"] for name in names]).T
        weight_zero: Any = np.int8(0)
        if self._unsigned:
            weight, weight_zero = weight.view(np.uint8) ^ 128, np.uint8(128)
        return self._op(
            "MatMulIntegerToFloat",
            self._op("QuantizeLinear", states, steps, self._zeros[zero], axis=0, domain=_FUSED),
            weight,
            self._op("Unsqueeze", steps, last_axis),
            gain * np.concatenate([self._tensors[f"{name}.weight{SCALE}"] for name in names]),
            np.uint8(zero),
            weight_zero,
            domain=_FUSED,
        )

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, order="C")
        name = f"constant_{len(self._initializers)}"
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        if array.nbytes <= _INLINE_BYTES:
            tensor.raw_data = array.tobytes()
        else:
            tensor.data_location = TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="memory")
            self.external[name] = array
        self._initializers.append(tensor)
        return name
