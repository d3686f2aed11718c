"""A checkpoint as bytes, in which form it goes to disk or to another machine. Free of torch."""

from dataclasses import dataclass

import safetensors.numpy

from hpner.networks.storage.card import Card
from hpner.text.seen import Seen


@dataclass(frozen=True, eq=False)
class Packed:
    """A card and its files' bytes. `vectors` holds word vectors, a backbone or a feature table."""

    card: Card
    weights: tuple[bytes, ...]
    vectors: bytes
    seen: bytes | None = None


def unpack_seen(content: bytes | None) -> Seen | None:
    return Seen(**safetensors.numpy.load(content), is_partial=False) if content else None
