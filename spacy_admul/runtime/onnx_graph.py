"""A BERT-family encoder and the tagging head as an ONNX graph, with int8 matrix products.

The graph is built from the tensors at load time, so a weights folder holds no program. Each row
of activations gets its own scale: ONNX Runtime's stock scheme takes one scale from the whole
batch, which makes a text's scores depend on its neighbours.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper

from spacy_admul.model.admul import first_position
from spacy_admul.runtime.quantise import SCALE, SPREAD

_FUSED = "com.microsoft"
_INLINE_BYTES = 64


class GraphBuilder:
    """The graph maps `ids` (windows, length) to (windows, length, outputs). There is no padding."""

    def __init__(
        self, config: dict[str, Any], tensors: dict[str, np.ndarray], unsigned: bool
    ) -> None:
        self._config = config
        self._tensors = tensors
        self._unsigned = unsigned
        self._nodes: list[Any] = []
        self._initializers: list[Any] = []
        self.external: dict[str, np.ndarray] = {}

    def build(self) -> bytes:
        states = self._embed()
        for i in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.encoder.layer.{i}.")
        product = self._op("MatMul", states, self._tensors["heads.tagger.weight"].T)
        output = self._op("Add", product, self._tensors["heads.tagger.bias"])
        graph = helper.make_graph(
            self._nodes,
            "admul",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["windows", "length"])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._initializers,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()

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
        length = self._op("Shape", "ids", start=1)
        used = self._op("Slice", positions, np.array([0]), length, np.array([0]))
        return self._norm(self._op("Add", self._op("Mul", rows, scales), used), prefix)

    def _layer(self, states: str, prefix: str) -> str:
        names = [f"{prefix}attention.self.{part}" for part in ("query", "key", "value")]
        quantised = self._quantise(states, names[0])
        attended = self._op(
            "MultiHeadAttention",
            *(self._product(quantised, name) for name in names),
            np.concatenate([self._tensors[name + ".bias"] for name in names]),
            domain=_FUSED,
            num_heads=self._config["num_attention_heads"],
        )
        states = self._project_and_add(attended, states, prefix + "attention.output.")
        name = prefix + "intermediate.dense"
        inner = self._product(self._quantise(states, name), name)
        inner = self._op("BiasGelu", inner, self._tensors[name + ".bias"], domain=_FUSED)
        return self._project_and_add(inner, states, prefix + "output.")

    def _project_and_add(self, inner: str, residual: str, prefix: str) -> str:
        name = prefix + "dense"
        projected = self._product(self._quantise(inner, name), name)
        projected = self._op("Add", projected, self._tensors[name + ".bias"])
        return self._norm(self._op("Add", projected, residual), prefix)

    def _norm(self, states: str, prefix: str) -> str:
        # Not SkipLayerNormalization, which fuses the additions but is several times slower.
        weight, bias = (self._tensors[f"{prefix}LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", states, weight, bias, epsilon=epsilon)

    def _quantise(self, states: str, reader: str) -> tuple[str, str]:
        """The input of the layer `reader`: each row over its largest magnitude, and those."""
        if (spread := self._tensors.get(reader + ".weight" + SPREAD)) is not None:
            states = self._op("Mul", states, 1 / spread.astype(np.float32))
        largest = self._op("ReduceMax", self._op("Abs", states), axes=[-1])
        largest = self._op("Add", largest, np.float32(1e-12))
        unit = self._op("Mul", states, self._op("Reciprocal", largest))
        return self._op("QuantizeLinear", unit, np.float32(1 / 127), np.uint8(128)), largest

    def _product(self, quantised: tuple[str, str], name: str) -> str:
        """A linear layer without its bias, which the next step adds."""
        weight = self._tensors[name + ".weight"].T
        zero: Any = np.int8(0)
        if self._unsigned:
            weight, zero = weight.view(np.uint8) ^ 128, np.uint8(128)
        product = self._op(
            "MatMulIntegerToFloat",
            quantised[0],
            weight,
            np.float32(1 / 127),
            self._tensors[name + ".weight" + SCALE],
            np.uint8(128),
            zero,
            domain=_FUSED,
        )
        return self._op("Mul", product, quantised[1])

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
