"""A layer's product of matrices, in which a row's result depends on no other row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.networks.onnx_sessions import Floats

_ROWS_IN_A_BLOCK = 16


def product(rows: NDArray[Any], matrix: Floats) -> Floats:
    """Multiply in blocks of one size.

    BLAS rounds by the size of a product, so a text's neighbours would matter. It also does so small
    a product on its caller's thread, where its own threads would compete with other workers.
    """
    count, width = rows.shape
    blocks = np.zeros((-(-count // _ROWS_IN_A_BLOCK), _ROWS_IN_A_BLOCK, width), np.float32)
    blocks.reshape(-1, width)[:count] = rows
    return (blocks @ np.ascontiguousarray(matrix)).reshape(-1, matrix.shape[1])[:count]
