"""A checkpoint as bytes, in which form it goes to disk or to another machine. Free of torch."""

import hashlib
from dataclasses import dataclass

import safetensors.numpy

from hpner.analysis.seen import Seen
from hpner.store.card import Card


@dataclass(frozen=True, eq=False)
class Packed:
    """`vectors` turns words into vectors: word vectors, a backbone or a table of features."""

    card: Card
    weights: tuple[bytes, ...]
    vectors: bytes
    seen: bytes | None = None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def unpack_seen(content: bytes | None) -> Seen | None:
    return Seen(**safetensors.numpy.load(content), is_partial=False) if content else None
