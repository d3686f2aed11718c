"""A layer's product of matrices, in which a row's result depends on no other row.

numpy's BLAS rounds a row by its place among the others, so a text's neighbours would matter. Its
threads would also compete with other workers.
"""

from functools import cache
from typing import Any

import numpy as np

from hpner.networks.onnx_sessions import Floats, open_session

# What `Graph` writes for the one node MatMul(rows, matrix). A package lacks `onnx` to build it.
GRAPH = (
    b'\x08\t:Y\n\x1f\n\x04rows\n\x06matrix\x12\x07node0.0"\x06MatMul\x12\x07encoder'
    b"Z\x0c\n\x04rows\x12\x04\n\x02\x08\x01Z\x0e\n\x06matrix\x12\x04\n\x02\x08\x01"
    b"b\x0f\n\x07node0.0\x12\x04\n\x02\x08\x01B\x04\n\x00\x10\x12B\x11\n\rcom.microsoft\x10\x01"
)


def product(rows: Any, matrix: Floats) -> Floats:
    count = len(rows)
    if count == 1:  # a lone row has a kernel of its own, which rounds otherwise
        rows = rows.repeat(2, axis=0)
    inputs = {"rows": rows.astype(np.float32, copy=False), "matrix": np.ascontiguousarray(matrix)}
    result: Floats = _session().run(None, inputs)[0]
    return result[:count]


@cache
def _session() -> Any:
    return open_session(GRAPH)
