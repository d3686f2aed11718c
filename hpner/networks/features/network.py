"""The feature models, as modules that torch trains."""

from collections.abc import Sequence

import torch
from torch import nn

from hpner.decoding.decoder import Reading
from hpner.decoding.scoring import Scoring
from hpner.networks.config import NetworkConfig
from hpner.networks.features.observations import FeatureText, Observations
from hpner.networks.features.scorer import FeatureScorer
from hpner.networks.features.table import FeatureTable
from hpner.networks.network import Network
from hpner.text.sentences import Sentence


class LinearNetwork(Network, FeatureScorer):
    def __init__(
        self, config: NetworkConfig, table: FeatureTable, scoring: Scoring | None = None
    ) -> None:
        Network.__init__(self, config, scoring)
        FeatureScorer.__init__(self, config, table)
        self.weights = nn.Parameter(torch.zeros(table.weight_count(self.tags.count)))

    def index(self, sentences: Sequence[Sentence]) -> FeatureText:
        observations = Observations(sentences, self.features.templates, self.device)
        return observations.look_up(self.table.index)

    def read(self, text: FeatureText) -> Reading:
        return self.read_labels(text, self.weights)
