"""Building a graph for ONNX Runtime, node by node."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

RUNTIMES_OWN = "com.microsoft"  # the operators that are not in the standard


class Graph:
    """Each method that adds to it gives the name of its result."""

    def __init__(self, inputs: Mapping[str, type[np.generic]]) -> None:
        self._inputs = inputs
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name

    def node(self, operator: str, inputs: Sequence[str], **attributes: Any) -> str:
        [result] = self.node_with_outputs(1, operator, inputs, **attributes)
        return result

    def node_with_outputs(
        self, count: int, operator: str, inputs: Sequence[str], **attributes: Any
    ) -> list[str]:
        results = [f"node{len(self._nodes)}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node(operator, inputs, results, **attributes))
        return results

    def serialized(self, output: str) -> bytes:
        """Give the model whose one output, of floats, is this node's."""
        inputs = []
        for name, kind in self._inputs.items():
            element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
            inputs.append(helper.make_tensor_value_info(name, element, None))
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIMES_OWN, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())
