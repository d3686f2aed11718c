"""A neural model on ONNX Runtime, with its output layer on numpy."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import safetensors.numpy

from hpner.decoding.decoder import Decoder, Reading
from hpner.decoding.decodes import Decodes
from hpner.decoding.scoring import Scoring
from hpner.decoding.shifts import Shifts
from hpner.networks.config import TRANSITION_SHIFT_GAIN, NetworkConfig
from hpner.networks.decoders import joint_decoder, structure_of
from hpner.networks.neural.batches import IndexedText
from hpner.networks.neural.vectors import PieceTable, WordVectors
from hpner.networks.portable.lstm import PortableLstm
from hpner.networks.portable.reader import Design, Files
from hpner.networks.portable.transformer import shared_backbone
from hpner.networks.storage.card import network_config
from hpner.structs import Packing
from hpner.text.passages import alone
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts


class Reader:
    def __init__(self, design: Design, files: Files) -> None:
        self._config = network_config(design["network"])
        self._scoring = Scoring(**design["scoring"])
        self._structure = structure_of(self._config)
        self._backbone = shared_backbone(design, files) if self._config.backbone else None
        self._word_vectors = _word_vectors(design, files)
        numbers = range(design["members"])
        self._members = [_Member(self._config, files, number) for number in numbers]

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        config = self._config
        vectors: Any = self._word_vectors
        if self._backbone:
            vectors = self._backbone.vectors(alone(sentences) if config.reads_alone else sentences)
        has_lstm = self._members[0].lstm is not None
        text = IndexedText(sentences, vectors, None) if has_lstm else None
        packing = Packing(token_counts(sentences))
        decoders = []
        for member in self._members:
            if member.lstm and text:
                features = member.lstm.features(text)
            else:
                features = vectors.astype(np.float32)
            reading = member.reading(features, packing)
            decoders.append(Decoder(reading, self._structure, config.types, self._scoring))
        return joint_decoder(decoders, sentences, config, self._scoring)


class _Member:
    """One set of weights. Its scores are those of `OutputLayer` and `NeuralNetwork`."""

    def __init__(self, config: NetworkConfig, files: Files, number: int) -> None:
        self._config = config
        self._weights: dict[str, Any] = safetensors.numpy.load_file(files[f"weights{number}"])
        graph = files.get(f"lstm{number}")
        self.lstm = PortableLstm(graph, self._weights) if graph else None

    def reading(self, features: Any, packing: Packing) -> Reading:
        weights = self._weights
        scores = features @ weights["output.neutral.weight"].T + weights["output.neutral.bias"]
        shifts = partial(self._shifts, features) if self._config.takes_costs else None
        return Reading(packing, scores, weights["transitions"], shifts=shifts)

    def _shifts(self, features: Any, target: str) -> Shifts:
        weights = self._weights
        index = self._config.types.index(target)
        scores = features @ weights["output.shift_weight"][index].mT
        scores += weights["output.shift_bias"][index][:, None]
        transitions: Any = np.zeros((3, *weights["transitions"].shape), np.float32)
        if self._config.shifts_transitions:
            transitions = TRANSITION_SHIFT_GAIN * weights["transition_shifts"][index]
        return Shifts(scores, transitions)


def _word_vectors(design: Design, files: Files) -> WordVectors:
    """Load the tables of word vectors. A network on a backbone has none."""
    tables = []
    for number in range(design.get("tables", 0)):
        arrays: dict[str, Any] = safetensors.numpy.load_file(files[f"table{number}"])
        tables.append(PieceTable(files[f"tokenizer{number}"].read_text("utf-8"), **arrays))
    return WordVectors(tuple(tables), origin="")
