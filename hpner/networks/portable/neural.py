"""A neural model on ONNX Runtime, with its output layer on numpy."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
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
from hpner.networks.neural.kept_features import Batch, place_for_features
from hpner.networks.neural.vectors import PieceTable, WordVectors
from hpner.networks.portable.lstm import PortableLstm
from hpner.networks.portable.products import product
from hpner.networks.portable.reader import Arrays, Design, Files
from hpner.networks.portable.transformer import shared_backbone
from hpner.networks.storage.card import network_config
from hpner.structs import Packing
from hpner.text.passages import alone, chunks
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts

Source = WordVectors | Callable[[Sequence[Sentence]], Any]  # a backbone gives each token a vector


class Member:
    """One set of weights. Its scores are those of `OutputLayer` and `NeuralNetwork`."""

    def __init__(self, config: NetworkConfig, weights: Arrays, graph: bytes | Path | None) -> None:
        self.config = config
        self.weights: dict[str, Any] = weights
        self.lstm = PortableLstm(graph, weights) if graph else None

    def scores(self, features: Any) -> Any:
        matrix, bias = self.weights["output.neutral.weight"], self.weights["output.neutral.bias"]
        return product(features, matrix.T) + bias

    def shifts(self, kept: Iterable[Batch], shape: tuple[int, ...], target: str) -> Shifts:
        weights = self.weights
        index = self.config.types.index(target)
        scores: Any = np.empty((3, *shape), np.float32)
        layers = weights["output.shift_weight"][index], weights["output.shift_bias"][index]
        for tokens, features in kept:
            for of_cost, matrix, bias in zip(scores, *layers, strict=True):
                of_cost[tokens] = product(features, matrix.T) + bias
        transitions: Any = np.zeros((3, *weights["transitions"].shape), np.float32)
        if self.config.shifts_transitions:
            transitions = TRANSITION_SHIFT_GAIN * weights["transition_shifts"][index]
        return Shifts(scores, transitions)


class _Output:
    """A member's scores for a text, which are filled in a batch at a time."""

    def __init__(self, member: Member, packing: Packing) -> None:
        self._member = member
        self._packing = packing
        length = int(packing.offsets[-1])
        columns = len(member.weights["output.neutral.bias"])
        self._scores: Any = np.empty((length, columns), np.float32)
        self._kept = place_for_features(length, None) if member.config.takes_costs else None

    def add(self, tokens: Any, features: Any) -> None:
        self._scores[tokens] = self._member.scores(features)
        if self._kept is not None:
            self._kept.append((tokens, features))

    def reading(self) -> Reading:
        reading = Reading(self._packing, self._scores, self._member.weights["transitions"])
        if self._kept is None:
            return reading
        return reading._replace(shifts=partial(self._member.shifts, self._kept, self._scores.shape))


class NeuralReader:
    def __init__(
        self, config: NetworkConfig, scoring: Scoring, source: Source, members: Sequence[Member]
    ) -> None:
        self._config = config
        self._scoring = scoring
        self._structure = structure_of(config)
        self._source = source
        self._members = members

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        config = self._config
        packing = Packing(token_counts(sentences))
        outputs = [_Output(member, packing) for member in self._members]
        start = 0
        for chunk in chunks(alone(sentences) if config.reads_alone else sentences):
            stop = start + token_counts(chunk).sum()
            self._read_chunk(chunk, np.arange(start, stop), outputs)
            start = stop
        decoders = [
            Decoder(output.reading(), self._structure, config.types, self._scoring)
            for output in outputs
        ]
        return joint_decoder(decoders, sentences, config, self._scoring)

    def _read_chunk(self, chunk: list[Sentence], tokens: Any, outputs: Sequence[_Output]) -> None:
        """Add a chunk to each member's output. `tokens` are its places in the whole text."""
        source = self._source
        vectors = source if isinstance(source, WordVectors) else source(chunk)
        text = IndexedText(chunk, vectors, None) if self._members[0].lstm else None
        for member, output in zip(self._members, outputs, strict=True):
            if member.lstm and text:
                for places, features in member.lstm.features(text):
                    output.add(tokens[places], features)
            else:
                output.add(tokens, vectors)


def load(design: Design, files: Files) -> NeuralReader:
    config = network_config(design["network"])
    members = []
    for number in range(design["members"]):
        weights = safetensors.numpy.load_file(files[f"weights{number}"])
        members.append(Member(config, weights, files.get(f"lstm{number}")))
    source = shared_backbone(design, files).vectors if config.backbone else _vectors(design, files)
    return NeuralReader(config, Scoring(**design["scoring"]), source, members)


def _vectors(design: Design, files: Files) -> WordVectors:
    tables = []
    for number in range(design["tables"]):
        arrays: dict[str, Any] = safetensors.numpy.load_file(files[f"table{number}"])
        tables.append(PieceTable(files[f"tokenizer{number}"].read_text("utf-8"), **arrays))
    return WordVectors(tuple(tables), origin="")
