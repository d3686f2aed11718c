import sys
from unittest.mock import Mock

import numpy as np

from hpner.networks.onnx_graphs import Graph
from hpner.networks.onnx_sessions import open_session
from hpner.networks.portable import products


def test_the_stored_graph_of_a_product_is_one_node_that_multiplies():
    graph = Graph({"rows": np.float32, "matrix": np.float32})
    assert graph.serialized(graph.node("MatMul", ["rows", "matrix"])) == products.GRAPH


def test_telemetry_is_off_before_a_session_opens_in_a_runtime_that_was_imported_first(monkeypatch):
    runtime = Mock()
    monkeypatch.setitem(sys.modules, "onnxruntime", runtime)
    open_session(b"")
    called = [name for name, *_ in runtime.method_calls]
    assert called.index("disable_telemetry_events") < called.index("InferenceSession")
