"""Running graphs on ONNX Runtime. Nothing else in hpner imports it."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.structs.packing import Ints
from hpner.system.threads import on_threads, usual_threads

Floats = NDArray[np.float32]


def open_session(model: bytes | Path, *, keeps_memory: bool = False) -> Any:
    """Load a graph. It runs on its caller's thread, so the work is shared by `on_threads`.

    One that `keeps_memory` between calls holds its peak, which a hundred members could not afford.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or, from its import on, it reports to its maker
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # other code may have imported it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = keeps_memory
    # Beyond this, it would fuse each sum with its norm into an operator several times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class OnnxTransformer:
    """A graph from pieces' `ids` to their vectors. Without a `mask`, it reads each window alone."""

    def __init__(self, model: bytes | Path) -> None:
        self._session = open_session(model, keeps_memory=True)
        self._takes_mask = any(each.name == "mask" for each in self._session.get_inputs())

    def __call__(self, ids: Ints, mask: Ints) -> Floats:
        """Give a vector for each [window, place]."""
        share_count = min(usual_threads(), len(ids)) if self._takes_mask else len(ids)
        shares = np.array_split(np.arange(len(ids)), share_count)

        def read(windows: Ints) -> Floats:
            length = mask[windows].sum(axis=1).max()
            inputs = {"ids": ids[windows, :length]}
            if self._takes_mask:
                inputs["mask"] = mask[windows, :length]
            output: Floats = self._session.run(None, inputs)[0]
            return output

        outputs = list(on_threads(read, shares))
        states = np.zeros((*ids.shape, outputs[0].shape[2]), np.float32)
        for windows, output in zip(shares, outputs, strict=True):
            states[windows, : output.shape[1]] = output
        return states
