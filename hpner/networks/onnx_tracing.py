"""Turning one of transformers' models into a graph for ONNX Runtime, by tracing a call."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from hpner.system.errors import InputError, shorten

MOST_WEIGHTS = 500_000_000  # in 32 bits, they fill the 2 GB that one ONNX file can hold
_FEWEST_HALVED = 1_000
_TRACING = threading.Lock()  # the exporter keeps its state in globals


class _Call(nn.Module):
    def __init__(self, model: nn.Module, call: Callable[[Tensor, Tensor], Tensor]) -> None:
        super().__init__()
        self.model = model
        self._call = call

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self._call(ids, mask)


def traced(model: Any, call: Callable[[Tensor, Tensor], Tensor], name: str) -> bytes:
    """Give the graph of a call that runs `model` on pieces and their mask. `name` is for errors."""
    weights = sum(each.numel() for each in model.parameters())
    if weights > MOST_WEIGHTS:
        limit = f"a package takes up to {MOST_WEIGHTS // 10**6} million; distill it first"
        raise InputError.at(name, None, f"it has {weights // 10**6:,} million weights, and {limit}")
    model.set_attn_implementation("eager")  # the others choose their path by the mask's values
    ids = torch.ones(2, 7, dtype=torch.int64)
    mask = torch.ones_like(ids)
    mask[1, 4:] = 0
    axes = {0: "window", 1: "place"}
    file: Any = io.BytesIO()
    try:
        # The warnings are about sizes that tracing may fix, which a package's check would find.
        with _TRACING, torch.no_grad(), warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                _Call(model, call).eval(),
                (ids, mask),
                file,
                input_names=["ids", "mask"],
                output_names=["states"],
                dynamic_axes={"ids": axes, "mask": axes, "states": axes},
                opset_version=17,
                dynamo=False,
            )
    except Exception as error:  # tracing passes on the errors of the model's own code
        cause = f"it cannot be converted to ONNX ({shorten(str(error), 200)})"
        raise InputError.at(name, None, f"{cause}; distill it first") from error
    converted = onnx.load_from_string(file.getvalue())
    _halve(converted.graph)
    return bytes(converted.SerializeToString())


def _halve(graph: Any) -> None:
    """Store in 16 bits the weights that lose nothing by it, as a backbone's do not."""
    for stored in graph.initializer:
        values = numpy_helper.to_array(stored)
        if values.dtype != np.float32 or values.size < _FEWEST_HALVED:
            continue
        with np.errstate(over="ignore"):
            halved = values.astype(np.float16)
        if np.array_equal(halved, values):
            name = stored.name
            stored.CopyFrom(numpy_helper.from_array(halved, f"{name}/half"))
            cast = helper.make_node("Cast", [stored.name], [name], to=TensorProto.FLOAT)
            graph.node.insert(0, cast)
