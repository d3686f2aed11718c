"""`Bert` as a graph for ONNX Runtime, which multiplies in 8 bits on any CPU."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from hpner.networks.neural.small.cased_pieces import CASE_STRIDE
from hpner.networks.neural.small.sizes import SCALES, BertSizes
from hpner.networks.onnx_graphs import RUNTIMES_OWN, Graph


def bert_graph(sizes: BertSizes, stored: dict[str, NDArray[Any]]) -> bytes:
    """Build the graph. It takes no mask, so that the rounding of a window depends on no other."""
    graph = _BertGraph(sizes, stored)
    states = graph.norm("norm", graph.embedded("ids"))
    for layer in range(sizes.layers):
        states = graph.layer(f"layers.{layer}", states)
    return graph.serialized(states)


class _BertGraph(Graph):
    def __init__(self, sizes: BertSizes, stored: dict[str, NDArray[Any]]) -> None:
        super().__init__({"ids": np.int64})
        self._sizes = sizes
        self._weights = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in stored.items()
        }

    def embedded(self, ids: str) -> str:
        stride = self.constant(np.array(CASE_STRIDE, np.int64))
        pieces = self.node("Mod", [ids, stride])
        levels = self.node("Gather", [self._weight("pieces"), pieces])
        all_scales = self.constant(self._weights["pieces" + SCALES][:, None])
        scales = self.node("Gather", [all_scales, pieces])
        as_floats = self.node("Cast", [levels], to=TensorProto.FLOAT)
        vectors = self.node("Mul", [as_floats, scales])
        cases = self.node("Gather", [self._weight("cases"), self.node("Div", [ids, stride])])
        bounds = self.constant(np.zeros(1, np.int64)), self.node("Shape", [ids], start=1)
        positions = self.node("Slice", [self._weight("positions"), *bounds])
        return self.node("Add", [self.node("Add", [vectors, cases]), positions])

    def layer(self, name: str, states: str) -> str:
        joined = self._linear(f"{name}.attend", states)
        thirds = self.node_with_outputs(3, "Split", [joined], axis=-1, num_outputs=3)
        heads = self._sizes.heads
        attended = self.node("MultiHeadAttention", thirds, domain=RUNTIMES_OWN, num_heads=heads)
        mixed = self.node("Add", [states, self._linear(f"{name}.mix", attended)])
        states = self.norm(f"{name}.mixed_norm", mixed)
        wide = self.node("Gelu", [self._linear(f"{name}.widen", states)], domain=RUNTIMES_OWN)
        changed = self.node("Add", [states, self._linear(f"{name}.narrow", wide)])
        return self.norm(f"{name}.norm", changed)

    def norm(self, name: str, states: str) -> str:
        inputs = [states, self._weight(f"{name}.weight"), self._weight(f"{name}.bias")]
        return self.node("LayerNormalization", inputs, epsilon=self._sizes.epsilon)

    def _linear(self, name: str, states: str) -> str:
        levels = self.constant(self._weights[f"{name}.weight"].T)
        scales = self._weight(f"{name}.weight{SCALES}")
        bias = self._weight(f"{name}.bias")
        inputs = [states, levels, scales, "", bias]  # the levels have no zero point
        return self.node("DynamicQuantizeMatMul", inputs, domain=RUNTIMES_OWN)

    def _weight(self, name: str) -> str:
        return self.constant(self._weights[name])
