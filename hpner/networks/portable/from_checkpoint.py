"""Running a neural checkpoint as its package would: as fast as torch on a CPU, and sooner.

Only a large transformer cannot be run so, as it takes torch to turn one into a graph.
"""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any
from weakref import WeakValueDictionary

import safetensors.numpy

from hpner.networks.config import EncoderConfig, NetworkConfig
from hpner.networks.decoders import structure_of
from hpner.networks.neural.small.cased_pieces import CasedPieces
from hpner.networks.neural.small.onnx_bert import bert_graph
from hpner.networks.neural.small.sizes import BertSizes
from hpner.networks.portable.lstm_graph import split_off_lstm
from hpner.networks.portable.neural import Member, NeuralReader, Source
from hpner.networks.portable.reader import Arrays
from hpner.networks.portable.transformer import PortableBackbone
from hpner.networks.storage.packed import Packed
from hpner.networks.storage.tables import stored_backbone, stored_vectors
from hpner.system import cache
from hpner.text.sentences import Sentence

_BACKBONES = WeakValueDictionary[str, PortableBackbone]()
_word_vectors = lru_cache(maxsize=2)(stored_vectors)  # the shipped models share a table


def neural_reader(packed: Packed, *, caches_vectors: bool) -> NeuralReader:
    """Load a checkpoint. With `caches_vectors`, a backbone keeps what it reads on disk.

    It raises `KeyError`, `TypeError` or `ValueError` if the card does not describe the weights.
    """
    config, scoring = packed.card.network, packed.card.scoring
    members = []
    for content in packed.weights:
        weights = safetensors.numpy.load(content)
        _check_shapes(config, weights)
        members.append(Member(config, *split_off_lstm(weights)))
    return NeuralReader(config, scoring, _source(packed, caches_vectors), members)


def _source(packed: Packed, caches_vectors: bool) -> Source:
    if not packed.card.network.backbone:
        return _word_vectors(packed.vectors)
    identity = packed.card.vectors
    backbone = _BACKBONES.get(identity) or _small_backbone(packed.vectors)
    _BACKBONES[identity] = backbone
    return partial(_cached_vectors, backbone, identity) if caches_vectors else backbone.vectors


def _small_backbone(content: bytes) -> PortableBackbone:
    stored = stored_backbone(content)
    graph = bert_graph(BertSizes(**json.loads(stored.config_json)), stored.weights)
    stored.weights.clear()  # so that they are gone before ONNX Runtime makes its own copies
    return PortableBackbone(CasedPieces(*stored.pieces), graph, in_windows=True)


def _cached_vectors(backbone: PortableBackbone, identity: str, chunk: Sequence[Sentence]) -> Any:
    path = cache.path_for("vectors", identity, "in 8 bits", backbone.runs(chunk))  # unlike a GPU's
    return cache.arrays(path, lambda: {"vectors": backbone.vectors(chunk)})["vectors"]


def _check_shapes(config: NetworkConfig, weights: Arrays) -> None:
    labels = len(structure_of(config).label_types)
    columns = 3 * labels if config.has_bounds else labels
    targets = len(config.types) if config.takes_costs else 0
    expected: dict[str, tuple[int, ...]] = {
        "transitions": (labels + 1, labels + 1),
        "output.neutral.bias": (columns,),
        "output.shift_bias": (targets, 3, columns),
    }
    if config.shifts_transitions:
        expected["transition_shifts"] = (targets, 3, labels + 1, labels + 1)
    if isinstance(config.encoder, EncoderConfig):
        expected["output.neutral.weight"] = (columns, 2 * config.encoder.hidden_size)
        expected["encoder.filters.bias"] = (config.encoder.character_filters,)
    if any(weights[name].shape != shape for name, shape in expected.items()):
        raise ValueError("a layer has another shape")
