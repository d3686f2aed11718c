import sys
from unittest.mock import Mock

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from hpner.networks.onnx_graphs import RUNTIMES_OWN, Graph
from hpner.networks.onnx_sessions import open_session


def test_a_graph_has_the_bytes_that_onnxs_own_library_writes():
    constants = [
        np.arange(600, dtype=np.float32).reshape(20, 30).T,
        np.array(-(2**40), np.int64),
        np.array([-128, 127], np.int8),
    ]
    attributes = {"axis": -1, "epsilon": 1e-12, "perm": [0, 200], "mode": "é"}
    graph = Graph({"ids": np.int32})
    inputs = ["ids", "", *map(graph.constant, constants)]
    output = graph.node("Any", inputs, domain=RUNTIMES_OWN, **attributes)

    theirs = helper.make_graph(
        [helper.make_node("Any", inputs, [output], domain=RUNTIMES_OWN, **attributes)],
        "encoder",
        [helper.make_tensor_value_info("ids", TensorProto.INT32, None)],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
        list(map(numpy_helper.from_array, constants, inputs[2:])),
    )
    operators = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIMES_OWN, 1)]
    model = helper.make_model(theirs, opset_imports=operators, ir_version=9)
    assert graph.serialized(output) == model.SerializeToString()


def test_telemetry_is_off_before_a_session_opens_in_a_runtime_that_was_imported_first(monkeypatch):
    runtime = Mock()
    monkeypatch.setitem(sys.modules, "onnxruntime", runtime)
    open_session(b"")
    called = [name for name, *_ in runtime.method_calls]
    assert called.index("disable_telemetry_events") < called.index("InferenceSession")
