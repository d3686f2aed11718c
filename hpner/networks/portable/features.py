"""A feature model on numpy."""

from collections.abc import Iterable, Sequence
from typing import Any

import safetensors.numpy

from hpner.decoding.decoder import Decoder
from hpner.decoding.decodes import Decodes
from hpner.decoding.scoring import Scoring
from hpner.networks.config import NetworkConfig
from hpner.networks.decoders import joint_decoder, structure_of
from hpner.networks.features.observations import Observations
from hpner.networks.features.scorer import FeatureScorer
from hpner.networks.features.table import unpack_features
from hpner.networks.portable.reader import Design, Files
from hpner.networks.storage.card import network_config
from hpner.text.sentences import Sentence


class FeatureReader:
    """It takes the contents of the table's file, and of each member's."""

    def __init__(
        self, config: NetworkConfig, scoring: Scoring, table: bytes, members: Iterable[bytes]
    ) -> None:
        self._config = config
        self._scoring = scoring
        self._structure = structure_of(config)
        self._scorer = FeatureScorer(config, unpack_features(table))
        self._members: list[Any] = [safetensors.numpy.load(each)["weights"] for each in members]
        count = self._scorer.table.weight_count(self._scorer.tags.count)
        if any(len(weights) != count for weights in self._members):
            raise ValueError("the weights are not those of the table")

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        config = self._config
        text = Observations(sentences, config.templates).look_up(self._scorer.table.index)
        decoders = []
        for weights in self._members:
            reading = self._scorer.read_labels(text, weights)
            decoders.append(Decoder(reading, self._structure, config.types, self._scoring))
        return joint_decoder(decoders, sentences, config, self._scoring)


def load(design: Design, files: Files) -> FeatureReader:
    config, scoring = network_config(design["network"]), Scoring(**design["scoring"])
    members = (files[f"weights{number}"].read_bytes() for number in range(design["members"]))
    return FeatureReader(config, scoring, files["table"].read_bytes(), members)
