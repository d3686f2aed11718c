"""A layer's product of matrices, in which a row's result depends on no other row.

numpy's BLAS rounds a row by its place among the others, so a text's neighbours would matter. Its
threads would also compete with other workers.
"""

from functools import cache
from typing import Any

import numpy as np

from hpner.networks.onnx_graphs import Graph
from hpner.networks.onnx_sessions import Floats, open_session


def product(rows: Any, matrix: Floats) -> Floats:
    count = len(rows)
    if count == 1:  # a lone row has a kernel of its own, which rounds otherwise
        rows = rows.repeat(2, axis=0)
    inputs = {"rows": rows.astype(np.float32, copy=False), "matrix": np.ascontiguousarray(matrix)}
    result: Floats = _session().run(None, inputs)[0]
    return result[:count]


@cache
def _session() -> Any:
    graph = Graph({"rows": np.float32, "matrix": np.float32})
    return open_session(graph.serialized(graph.node("MatMul", ["rows", "matrix"])))
