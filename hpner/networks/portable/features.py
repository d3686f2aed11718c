"""A feature model on numpy."""

from collections.abc import Sequence
from typing import Any

import safetensors.numpy

from hpner.decoding.decoder import Decoder
from hpner.decoding.decodes import Decodes
from hpner.decoding.scoring import Scoring
from hpner.networks.decoders import joint_decoder, structure_of
from hpner.networks.features.observations import Observations
from hpner.networks.features.scorer import FeatureScorer
from hpner.networks.features.table import FeatureTable
from hpner.networks.portable.reader import Design, Files
from hpner.networks.storage.card import network_config
from hpner.text.sentences import Sentence


class Reader:
    def __init__(self, design: Design, files: Files) -> None:
        self._config = network_config(design["network"])
        self._scoring = Scoring(**design["scoring"])
        self._structure = structure_of(self._config)
        table = FeatureTable(**safetensors.numpy.load_file(files["table"]))
        self._scorer = FeatureScorer(self._config, table)
        self._members: list[Any] = [
            safetensors.numpy.load_file(files[f"weights{number}"])["weights"]
            for number in range(design["members"])
        ]

    def read(self, sentences: Sequence[Sentence]) -> Decodes:
        config = self._config
        text = Observations(sentences, config.templates).look_up(self._scorer.table.index)
        decoders = []
        for weights in self._members:
            reading = self._scorer.read_labels(text, weights)
            decoders.append(Decoder(reading, self._structure, config.types, self._scoring))
        return joint_decoder(decoders, sentences, config, self._scoring)
