"""The few messages of onnx.proto that a graph needs, in the wire format of Protocol Buffers.

The `onnx` library writes the same bytes, but its import would nearly double the time to tag a
sentence. Each field stands here under its number in onnx.proto.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Message = list[bytes]  # in parts, so that a large tensor is not copied at each level
Attribute = float | int | str | list[int]

_ELEMENT_TYPES = {"float32": 1, "int8": 3, "int32": 6, "int64": 7}
_FLOAT, _INT, _STRING, _INTS = 1, 2, 3, 7  # the types of an attribute
_VARINT, _DELIMITED, _FOUR_BYTES = 0, 2, 5  # the ways in which a field is written
_IR_VERSION = 9


def element_type(kind: DTypeLike) -> int:
    return _ELEMENT_TYPES[np.dtype(kind).name]


def tensor(name: str, values: NDArray[Any]) -> Message:
    content = values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes()
    return _message({1: values.shape, 2: [element_type(values.dtype)], 8: [name], 9: [[content]]})


def value_info(name: str, kind: DTypeLike) -> Message:
    """Describe an input or an output, of any shape."""
    tensor_type = _message({1: [element_type(kind)]})
    return _message({1: [name], 2: [_message({1: [tensor_type]})]})


def node(
    operator: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    domain: str | None,
    attributes: Mapping[str, Attribute],
) -> Message:
    written = [_attribute(name, attributes[name]) for name in sorted(attributes)]
    domains = [domain] if domain else []
    return _message({1: inputs, 2: outputs, 4: [operator], 5: written, 7: domains})


def graph(
    nodes: Sequence[Message],
    constants: Sequence[Message],
    inputs: Sequence[Message],
    output: Message,
) -> Message:
    return _message({1: nodes, 2: ["encoder"], 5: constants, 11: inputs, 12: [output]})


def model(graph: Message, operator_versions: Mapping[str, int]) -> bytes:
    """Give a whole file. `operator_versions` has the version of each domain."""
    sets = [_message({1: [name], 2: [version]}) for name, version in operator_versions.items()]
    return b"".join(_message({1: [_IR_VERSION], 7: [graph], 8: sets}))


def _attribute(name: str, value: Attribute) -> Message:
    if isinstance(value, float):
        return _message({1: [name], 2: [value], 20: [_FLOAT]})
    if isinstance(value, int):
        return _message({1: [name], 3: [value], 20: [_INT]})
    if isinstance(value, str):
        return _message({1: [name], 4: [value], 20: [_STRING]})
    return _message({1: [name], 8: value, 20: [_INTS]})


def _message(fields: Mapping[int, Sequence[float | str | Message]]) -> Message:
    """Write each field's values. One that is not repeated has a single value."""
    parts = []
    for number, values in fields.items():
        for value in values:
            parts += _field(number, value)
    return parts


def _field(number: int, value: float | str | Message) -> Message:
    if isinstance(value, int):
        return [_varint(number << 3 | _VARINT), _varint(value)]
    if isinstance(value, float):
        return [_varint(number << 3 | _FOUR_BYTES), struct.pack("<f", value)]
    content = [value.encode()] if isinstance(value, str) else value
    return [_varint(number << 3 | _DELIMITED), _varint(sum(map(len, content))), *content]


def _varint(number: int) -> bytes:
    """Write a number seven bits at a time, lowest first. A negative one takes all 64 bits."""
    number %= 2**64
    written = bytearray()
    while number >= 0x80:
        written.append(number & 0x7F | 0x80)
        number >>= 7
    written.append(number)
    return bytes(written)
