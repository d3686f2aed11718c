"""A checkpoint as bytes, in which form it goes to disk or to another machine."""

import hashlib
from dataclasses import dataclass

import numpy as np
import safetensors.torch
import torch

from hpner.models.network import Network
from hpner.models.vectors import WordVectors
from hpner.store.card import Card, Training


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """One network, or the members of an ensemble, which differ only in their weights."""

    members: tuple[Network, ...]
    training: Training

    @property
    def network(self) -> Network:
        return self.members[0]


@dataclass(frozen=True, eq=False)
class Packed:
    card: Card
    weights: tuple[bytes, ...]
    vectors: bytes


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def pack(checkpoint: Checkpoint) -> Packed:
    network = checkpoint.network
    weights = tuple(
        safetensors.torch.save({name: tensor.cpu() for name, tensor in m.state_dict().items()})
        for m in checkpoint.members
    )
    vectors, digests = pack_vectors(network.vectors), tuple(map(digest, weights))
    card = Card(network.config, network.scoring, checkpoint.training, digests, digest(vectors))
    return Packed(card, weights, vectors)


def unpack(packed: Packed) -> Checkpoint:
    card, vectors, members = packed.card, unpack_vectors(packed.vectors), []
    for weights in packed.weights:
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's draws
            network = Network(card.network, vectors, card.scoring)
        network.load_state_dict(safetensors.torch.load(weights))
        members.append(network.eval())
    return Checkpoint(tuple(members), card.training)


def pack_vectors(vectors: WordVectors) -> bytes:
    texts = {"tokenizer": vectors.tokenizer_json, "origin": vectors.origin}
    encoded = {k: torch.tensor(np.frombuffer(t.encode(), np.uint8)) for k, t in texts.items()}
    return safetensors.torch.save({"levels": vectors.levels, "scales": vectors.scales, **encoded})


def unpack_vectors(content: bytes) -> WordVectors:
    tensors = safetensors.torch.load(content)
    tokenizer, origin = (tensors[key].numpy().tobytes().decode() for key in ("tokenizer", "origin"))
    return WordVectors(tokenizer, tensors["levels"], tensors["scales"], origin)
