"""A checkpoint as bytes, in which form it goes to disk or to another machine."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial

import numpy as np
import safetensors.numpy
import safetensors.torch
import torch

from hpner.analysis.seen import Seen
from hpner.models.config import FeatureConfig
from hpner.models.feature_table import FeatureTable
from hpner.models.linear import LinearNetwork
from hpner.models.network import Network
from hpner.models.neural import NeuralNetwork
from hpner.models.vectors import WordVectors
from hpner.store.card import Card, Training


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """One network, or the members of an ensemble, which differ only in their weights."""

    members: tuple[Network, ...]
    training: Training
    seen: Seen | None = None

    @property
    def network(self) -> Network:
        return self.members[0]


@dataclass(frozen=True, eq=False)
class Packed:
    """`vectors` is what turns words into vectors: word vectors, or a table of features."""

    card: Card
    weights: tuple[bytes, ...]
    vectors: bytes
    seen: bytes | None = None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def pack(checkpoint: Checkpoint) -> Packed:
    network = checkpoint.network
    weights = tuple(
        safetensors.torch.save({name: tensor.cpu() for name, tensor in m.state_dict().items()})
        for m in checkpoint.members
    )
    vectors, digests = _pack_table(network), tuple(map(digest, weights))
    seen = safetensors.numpy.save(vars(checkpoint.seen)) if checkpoint.seen else None
    tables = digest(vectors), digest(seen) if seen else None
    card = Card(network.config, network.scoring, checkpoint.training, digests, *tables)
    return Packed(card, weights, vectors, seen)


def unpack(packed: Packed) -> Checkpoint:
    card, members = packed.card, []
    build: Callable[[], Network]
    if isinstance(card.network.encoder, FeatureConfig):
        table = FeatureTable(**safetensors.numpy.load(packed.vectors))
        build = partial(LinearNetwork, card.network, table, card.scoring)
    else:
        build = partial(NeuralNetwork, card.network, unpack_vectors(packed.vectors), card.scoring)
    for weights in packed.weights:
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's draws
            network = build()
        network.load_state_dict(safetensors.torch.load(weights))
        members.append(network.eval())
    return Checkpoint(tuple(members), card.training, unpack_seen(packed.seen))


def unpack_seen(content: bytes | None) -> Seen | None:
    return Seen(**safetensors.numpy.load(content)) if content else None


def _pack_table(network: Network) -> bytes:
    if isinstance(network, LinearNetwork):
        table = network.table
        return safetensors.numpy.save({f.name: getattr(table, f.name) for f in fields(table)})
    assert isinstance(network, NeuralNetwork)
    return pack_vectors(network.vectors)


def pack_vectors(vectors: WordVectors) -> bytes:
    texts = {"tokenizer": vectors.tokenizer_json, "origin": vectors.origin}
    encoded = {k: torch.tensor(np.frombuffer(t.encode(), np.uint8)) for k, t in texts.items()}
    return safetensors.torch.save({"levels": vectors.levels, "scales": vectors.scales, **encoded})


def unpack_vectors(content: bytes) -> WordVectors:
    tensors = safetensors.torch.load(content)
    tokenizer, origin = (tensors[key].numpy().tobytes().decode() for key in ("tokenizer", "origin"))
    return WordVectors(tokenizer, tensors["levels"], tensors["scales"], origin)
