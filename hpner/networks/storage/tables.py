"""Reading what a checkpoint's networks share, as numpy arrays: word vectors, or a backbone."""

import json
import zlib
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from hpner.networks.neural.small.sizes import SCALES
from hpner.networks.neural.vectors import PieceTable, WordVectors

FACTS = "hpner/facts"  # the array that describes a backbone
BYTES_AT_ONCE = 2**20  # zlib would hold its whole result twice


class StoredBackbone(NamedTuple):
    """`pieces` has the fields of `WordPieces`. `kind` is None unless it was fine-tuned."""

    weights: dict[str, NDArray[Any]]
    config_json: str
    size: int
    pieces: list[Any]
    origin: str
    kind: str | None = None


def stored_vectors(content: bytes) -> WordVectors:
    arrays: dict[str, Any] = safetensors.numpy.load(content)
    tables = []
    for index in range(sum(name.endswith("/scales") for name in arrays)):
        tokenizer = zlib.decompress(arrays[f"{index}/tokenizer"])
        scales = arrays[f"{index}/scales"]
        levels = _inflated(arrays[f"{index}/levels"], len(scales))
        tables.append(PieceTable(tokenizer.decode(), levels, scales))
    return WordVectors(tuple(tables), arrays["origin"].tobytes().decode())


def stored_backbone(content: bytes) -> StoredBackbone:
    weights = safetensors.numpy.load(content)
    facts = json.loads(weights.pop(FACTS).tobytes())
    for name, array in weights.items():
        if name + SCALES in weights:
            weights[name] = _inflated(array, len(weights[name + SCALES]))
    return StoredBackbone(weights, *facts)


def _inflated(deflated: NDArray[np.uint8], rows: int) -> Any:
    decompressor = zlib.decompressobj()
    levels = bytearray()
    for start in range(0, len(deflated), BYTES_AT_ONCE):
        levels += decompressor.decompress(deflated[start : start + BYTES_AT_ONCE].data)
    return np.frombuffer(levels, np.int8).reshape(rows, -1)
