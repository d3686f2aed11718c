"""Turning trained networks into bytes, and back."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, fields
from functools import lru_cache, partial
from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import safetensors.numpy
import safetensors.torch
import torch

from hpner.decoding.decodes import Decodes
from hpner.networks.config import FeatureConfig
from hpner.networks.decoders import joint_decoder
from hpner.networks.devices import choose_device
from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.table import unpack_features
from hpner.networks.network import Network
from hpner.networks.neural import vector_cache
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.neural.small.backbone import SmallBackbone
from hpner.networks.neural.small.sizes import SCALES
from hpner.networks.neural.tuned import TunedBackbone
from hpner.networks.neural.vectors import PieceTable, WordVectors
from hpner.networks.storage import checkpoints
from hpner.networks.storage.card import Card, Training
from hpner.networks.storage.packed import Packed, unpack_seen
from hpner.networks.storage.tables import BYTES_AT_ONCE, FACTS, stored_backbone, stored_vectors
from hpner.system.errors import on_a_gpu
from hpner.system.files import digest
from hpner.text.seen import Seen
from hpner.text.sentences import Sentence
from hpner.text.splitting.splitter import Splitter

_TUNED_KINDS: dict[str, type[Backbone]] = {"tuned": TunedBackbone, "small": SmallBackbone}
_PACKED_VECTORS = WeakKeyDictionary[WordVectors, bytes]()
_BACKBONES = WeakValueDictionary[str, Backbone]()


@dataclass(frozen=True, eq=False)
class TrainedNetworks:
    """One network, or the members of an ensemble, which differ only in their weights."""

    members: tuple[Network, ...]
    training: Training
    seen: Seen | None = None
    splitter: Splitter | None = None

    @property
    def network(self) -> Network:
        return self.members[0]

    @on_a_gpu()
    def decoder(self, sentences: Sequence[Sentence]) -> Decodes:
        """Read some sentences. Several members vote."""
        index = self.network.index if len(self.members) > 1 else self.network.index_once
        text = index(sentences)
        decoders = [member.decoder(text) for member in self.members]
        return joint_decoder(decoders, sentences, self.network.config, self.network.scoring)

    def pack(self) -> Packed:
        weights = tuple(
            safetensors.torch.save({name: t.cpu() for name, t in member.state_dict().items()})
            for member in self.members
        )
        vectors = _pack_table(self.network)
        seen = safetensors.numpy.save(self.seen.arrays) if self.seen else None
        card = Card(
            self.network.config,
            self.network.scoring,
            self.training,
            tuple(map(digest, weights)),
            digest(vectors),
            digest(seen) if seen else None,
            self.splitter,
        )
        return Packed(card, weights, vectors, seen)


@on_a_gpu()
def load(
    folder: Path, device: str, card: Card | None = None, *, caches_vectors: bool = False
) -> TrainedNetworks:
    """Load a checkpoint. With `caches_vectors`, a backbone keeps what it reads on disk."""
    chosen = choose_device(device)
    packed = checkpoints.read(folder, card)
    with checkpoints.unpacking(folder):
        trained = unpack(packed)
    for member in trained.members:
        member.to(chosen)
        if caches_vectors and isinstance(member, NeuralNetwork):
            member.cache = vector_cache.cached
    return trained


def unpack(packed: Packed) -> TrainedNetworks:
    card = packed.card
    build: Callable[[], Network]
    if isinstance(card.network.encoder, FeatureConfig):
        table = unpack_features(packed.vectors)
        build = partial(LinearNetwork, card.network, table, card.scoring)
    elif card.network.backbone:
        backbone = unpack_backbone(packed.vectors, card.vectors)
        build = partial(NeuralNetwork, card.network, backbone, card.scoring)
    else:
        build = partial(NeuralNetwork, card.network, unpack_vectors(packed.vectors), card.scoring)
    members = []
    for weights in packed.weights:
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's draws
            network = build()
        network.load_state_dict(safetensors.torch.load(weights))
        members.append(network.eval())
    return TrainedNetworks(tuple(members), card.training, unpack_seen(packed.seen), card.splitter)


def _pack_table(network: Network) -> bytes:
    if isinstance(network, LinearNetwork):
        table = network.table
        return safetensors.numpy.save({f.name: getattr(table, f.name) for f in fields(table)})
    assert isinstance(network, NeuralNetwork)
    source = network.vectors
    return pack_backbone(source) if isinstance(source, Backbone) else pack_vectors(source)


def pack_vectors(vectors: WordVectors) -> bytes:
    """Give word vectors as bytes, deflated so that a table with few levels takes few bits."""
    if vectors not in _PACKED_VECTORS:
        tensors = {"origin": _as_tensor(vectors.origin.encode())}
        for index, table in enumerate(vectors.tables):
            tensors[f"{index}/levels"] = _deflated(table.levels)
            tensors[f"{index}/tokenizer"] = _as_tensor(zlib.compress(table.tokenizer_json.encode()))
            tensors[f"{index}/scales"] = table.scales
        _PACKED_VECTORS[vectors] = safetensors.torch.save(tensors)
    return _PACKED_VECTORS[vectors]


@lru_cache(maxsize=2)  # the shipped models share a table
def unpack_vectors(content: bytes) -> WordVectors:
    stored = stored_vectors(content)
    tables = tuple(
        PieceTable(table.tokenizer_json, *map(torch.from_numpy, (table.levels, table.scales)))
        for table in stored.tables
    )
    vectors = WordVectors(tables, stored.origin)
    _PACKED_VECTORS[vectors] = content
    return vectors


def pack_backbone(backbone: Backbone) -> bytes:
    facts = [backbone.config_json, backbone.size, astuple(backbone.pieces), backbone.origin]
    facts += [name for name, kind in _TUNED_KINDS.items() if type(backbone) is kind]
    tensors = {
        name: _deflated(tensor) if name + SCALES in backbone.weights else tensor
        for name, tensor in backbone.weights.items()
    }
    return safetensors.torch.save(tensors | {FACTS: _as_tensor(json.dumps(facts).encode())})


def unpack_backbone(content: bytes, identity: str) -> Backbone:
    """Load a backbone once for all the networks on it, which so share its reading of their text."""
    backbone = _BACKBONES.get(identity)
    if backbone is None:
        stored = stored_backbone(content)
        kind = _TUNED_KINDS[stored.kind] if stored.kind else Backbone
        pieces = kind.pieces_kind(*stored.pieces)
        weights = {name: torch.from_numpy(array) for name, array in stored.weights.items()}
        backbone = kind(stored.config_json, stored.size, pieces, weights, stored.origin, identity)
        _BACKBONES[identity] = backbone
    return backbone


def _deflated(levels: torch.Tensor) -> torch.Tensor:
    compressor = zlib.compressobj()
    deflated = bytearray()
    for part in levels.reshape(-1).split(BYTES_AT_ONCE):
        deflated += compressor.compress(part.numpy().data)
    deflated += compressor.flush()
    return torch.frombuffer(deflated, dtype=torch.uint8)


def _as_tensor(content: bytes) -> torch.Tensor:
    return torch.tensor(np.frombuffer(content, np.uint8))
