"""`Bert` on ONNX Runtime, which multiplies in 8 bits on any CPU."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from jaxtyping import Float, Int
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from hpner.networks.neural.small.bert import CASE_STRIDE, BertSizes
from hpner.networks.neural.small.eight_bits import SCALES

_RUNTIMES_OWN = "com.microsoft"  # the operators that are not in the standard
Weights = dict[str, NDArray[Any]]


class OnnxBert:
    """It reads each window alone, or the rounding of one would depend on the others."""

    def __init__(self, sizes: BertSizes, stored: dict[str, Tensor]) -> None:
        self._weights = {
            name: (tensor.float() if tensor.is_floating_point() else tensor).numpy()
            for name, tensor in stored.items()
        }
        self._session = _session(_Graph(sizes, self._weights).model())

    def __call__(
        self, ids: Int[Tensor, "window place"], mask: Int[Tensor, "window place"]
    ) -> Float[Tensor, "window place hidden"]:
        states = np.zeros((*ids.shape, self._weights["cases"].shape[1]), np.float32)
        lengths = mask.sum(dim=1).tolist()

        def read(window: int) -> None:
            embedded = self._embedded(ids[window, : lengths[window]].numpy())
            [[states[window, : lengths[window]]]] = self._session.run(None, {"in": embedded[None]})

        threads = min(torch.get_num_threads(), len(ids))
        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 else map)(read, range(len(ids))))
        return torch.from_numpy(states)

    def _embedded(self, ids: NDArray[np.int64]) -> Any:
        weights = self._weights
        cases, pieces = np.divmod(ids, CASE_STRIDE)
        vectors = weights["pieces"][pieces] * weights["pieces" + SCALES][pieces, None]
        return vectors + weights["cases"][cases] + weights["positions"][: len(ids)]


class _Graph:
    """Builds the graph node by node. Each method gives the name of its result."""

    def __init__(self, sizes: BertSizes, weights: Weights) -> None:
        self._sizes = sizes
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def model(self) -> bytes:
        states = self._norm("norm", "in")
        for layer in range(self._sizes.layers):
            states = self._layer(f"layers.{layer}", states)
        shape: list[int | str] = [1, "place", self._sizes.hidden]
        ends = [
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, shape)] for n in ("in", states)
        ]
        graph = helper.make_graph(self._nodes, "bert", ends[0], ends[1], self._constants)
        operators = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIMES_OWN, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())

    def _layer(self, name: str, states: str) -> str:
        thirds = [f"{name}.{part}" for part in ("queries", "keys", "values")]
        joined = self._linear(f"{name}.attend", states)
        self._nodes.append(helper.make_node("Split", [joined], thirds, axis=-1, num_outputs=3))
        heads = self._sizes.heads
        attended = self._node("MultiHeadAttention", thirds, domain=_RUNTIMES_OWN, num_heads=heads)
        mixed = self._node("Add", [states, self._linear(f"{name}.mix", attended)])
        states = self._norm(f"{name}.mixed_norm", mixed)
        wide = self._node("Gelu", [self._linear(f"{name}.widen", states)], domain=_RUNTIMES_OWN)
        changed = self._node("Add", [states, self._linear(f"{name}.narrow", wide)])
        return self._norm(f"{name}.norm", changed)

    def _linear(self, name: str, states: str) -> str:
        parts = (f"{name}.weight", f"{name}.weight{SCALES}", f"{name}.bias")
        levels, scales, bias = map(self._constant, parts)
        inputs = [states, levels, scales, "", bias]  # the levels have no zero point
        return self._node("DynamicQuantizeMatMul", inputs, domain=_RUNTIMES_OWN)

    def _norm(self, name: str, states: str) -> str:
        inputs = [states, self._constant(f"{name}.weight"), self._constant(f"{name}.bias")]
        return self._node("LayerNormalization", inputs, epsilon=self._sizes.epsilon)

    def _constant(self, name: str) -> str:
        self._constants.append(numpy_helper.from_array(self._weights[name].T, name))
        return name

    def _node(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        result = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result


def _session(model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or, from its import on, it reports to its maker
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the windows are shared among threads instead
    # It would fuse each sum with its norm, into an operator that is several times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
