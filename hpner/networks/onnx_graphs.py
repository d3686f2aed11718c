"""Building a graph for ONNX Runtime, node by node."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.networks import onnx_messages as messages

RUNTIMES_OWN = "com.microsoft"  # the operators that are not in the standard


class Graph:
    """Each method that adds to it gives the name of its result."""

    def __init__(self, inputs: Mapping[str, type[np.generic]]) -> None:
        self._inputs = [messages.value_info(name, kind) for name, kind in inputs.items()]
        self._nodes: list[messages.Message] = []
        self._constants: list[messages.Message] = []

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(messages.tensor(name, values))
        return name

    def node(self, operator: str, inputs: Sequence[str], **attributes: Any) -> str:
        [result] = self.node_with_outputs(1, operator, inputs, **attributes)
        return result

    def node_with_outputs(
        self, count: int, operator: str, inputs: Sequence[str], **attributes: Any
    ) -> list[str]:
        results = [f"node{len(self._nodes)}.{index}" for index in range(count)]
        domain = attributes.pop("domain", None)
        self._nodes.append(messages.node(operator, inputs, results, domain, attributes))
        return results

    def serialized(self, output: str) -> bytes:
        """Give the model whose one output, of floats, is this node's."""
        result = messages.value_info(output, np.float32)
        graph = messages.graph(self._nodes, self._constants, self._inputs, result)
        return messages.model(graph, {"": 18, RUNTIMES_OWN: 1})
