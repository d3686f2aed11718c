"""Turning torch's networks into their portable form."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from weakref import WeakKeyDictionary

import safetensors.numpy

from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.token_classifier import TokenClassifier
from hpner.networks.neural.vectors import WordVectors
from hpner.networks.neural.word_pieces import WordPieces
from hpner.networks.portable.lstm_graph import split_off_lstm
from hpner.networks.portable.reader import Converted, Design
from hpner.networks.portable.transformer import PIECE_KINDS
from hpner.networks.storage import weights
from hpner.networks.storage.packed import Packed
from hpner.text.schemes import Tag

_GRAPHS = WeakKeyDictionary[Backbone, bytes]()  # an ensemble's members share a backbone


def converted_checkpoint(packed: Packed) -> Converted:
    card = packed.card
    design = {
        "network": asdict(card.network),
        "scoring": asdict(card.scoring),
        "members": len(packed.weights),
    }
    if card.network.templates:
        return _feature_model(packed, design)
    if card.network.backbone:
        converted = _backbone(weights.unpack_backbone(packed.vectors, card.vectors))
    else:
        converted = _word_vectors(weights.unpack_vectors(packed.vectors))
    converted.design.update(design)
    for number, content in enumerate(packed.weights):
        others, graph = split_off_lstm(safetensors.numpy.load(content))
        converted.files[f"weights{number}.safetensors"] = safetensors.numpy.save(others)
        if graph:
            converted.files[f"lstm{number}.onnx"] = graph
    return converted


def converted_classifier(
    classifier: TokenClassifier, tags: Sequence[Tag], renames: Mapping[str, str]
) -> Converted:
    design = {"pieces": _about(classifier.pieces), "tags": list(tags), "renames": dict(renames)}
    files = {
        "tokenizer.json": classifier.pieces.tokenizer_json.encode(),
        "transformer.onnx": classifier.as_onnx(),
    }
    return Converted("classifier", design, files)


def _feature_model(packed: Packed, design: Design) -> Converted:
    files = {"table.safetensors": packed.vectors}
    for number, content in enumerate(packed.weights):
        files[f"weights{number}.safetensors"] = content
    return Converted("features", design, files)


def _backbone(backbone: Backbone) -> Converted:
    if backbone not in _GRAPHS:
        _GRAPHS[backbone] = backbone.as_onnx()
    design = {"pieces": _about(backbone.pieces), "reads_windows": backbone.reads_windows}
    files = {
        "tokenizer.json": backbone.pieces.tokenizer_json.encode(),
        "transformer.onnx": _GRAPHS[backbone],
    }
    return Converted("neural", design, files, backbone.origin)


def _word_vectors(vectors: WordVectors) -> Converted:
    files = {}
    for number, table in enumerate(vectors.tables):
        arrays = {"levels": table.levels.numpy(), "scales": table.scales.numpy()}
        files[f"table{number}.safetensors"] = safetensors.numpy.save(arrays)
        files[f"tokenizer{number}.json"] = table.tokenizer_json.encode()
    return Converted("neural", {"tables": len(vectors.tables)}, files, vectors.origin)


def _about(pieces: WordPieces) -> Design:
    """Describe a transformer's pieces, apart from their tokenizer."""
    [kind] = [name for name, each in PIECE_KINDS.items() if type(pieces) is each]
    facts = {"longest": pieces.longest, "unknown": pieces.unknown, "padding": pieces.padding}
    return {"kind": kind, **facts}
