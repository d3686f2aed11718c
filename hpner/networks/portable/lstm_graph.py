"""Building the graph that `PortableLstm` runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.networks.onnx_graphs import Graph
from hpner.networks.portable.reader import Arrays

_GRAPH_PARTS = ("encoder.projection.", "encoder.directions.")  # of the weights' names
_GATE_ORDER = [0, 3, 1, 2]  # ONNX's input, output, forget and cell gates, among torch's
_INPUTS: dict[str, type[np.generic]] = {
    "vectors": np.float32,
    "spellings": np.float32,
    "grid": np.int64,
    "cells": np.int64,
    "lengths": np.int32,
}


def split_off_lstm(weights: Arrays) -> tuple[Arrays, bytes | None]:
    """Give the weights that stay on numpy, and the graph of the rest, if there is an LSTM."""
    others = {name: array for name, array in weights.items() if not name.startswith(_GRAPH_PARTS)}
    return others, _lstm_graph(weights) if len(others) < len(weights) else None


def _lstm_graph(weights: Arrays) -> bytes:
    """Build the graph from a `SpeltBatch`'s tokens to their states in both directions."""
    graph = Graph(_INPUTS)
    vectors = "vectors"
    if "encoder.projection.mean" in weights:
        vectors = _projected(graph, weights, vectors)
    tokens = graph.node("Concat", [vectors, "spellings"], axis=1)
    padded = graph.node("Gather", [tokens, "grid"])

    from_input = _by_direction(weights, "weight_ih")
    from_state = _by_direction(weights, "weight_hh")
    bias = np.concatenate([_by_direction(weights, "bias_ih"), _by_direction(weights, "bias_hh")], 1)
    size = from_state.shape[2]
    inputs = [padded, *map(graph.constant, (from_input, from_state, bias)), "lengths"]
    states = graph.node("LSTM", inputs, direction="bidirectional", hidden_size=size)

    by_cell = graph.node("Transpose", [states], perm=[0, 2, 1, 3])
    rows = graph.node("Reshape", [by_cell, graph.constant(np.array([-1, 2 * size], np.int64))])
    return graph.serialized(graph.node("Gather", [rows, "cells"]))


def _projected(graph: Graph, weights: Arrays, vectors: str) -> str:
    mean, scale, matrix, bias = (
        graph.constant(weights[f"encoder.projection.{name}"])
        for name in ("mean", "scale", "linear.weight", "linear.bias")
    )
    standard = graph.node("Mul", [graph.node("Sub", [vectors, mean]), scale])
    return graph.node("Gemm", [standard, matrix, bias], transB=1)


def _by_direction(weights: Arrays, name: str) -> NDArray[Any]:
    """Stack the two directions' weights, with their gates in ONNX's order."""
    directions = []
    for direction in range(2):
        gates = np.split(weights[f"encoder.directions.{direction}.{name}_l0"], 4)
        directions.append(np.concatenate([gates[place] for place in _GATE_ORDER]))
    return np.stack(directions)
