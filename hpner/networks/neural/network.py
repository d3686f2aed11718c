"""The neural models: a BiLSTM encoder and an output layer."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext

import torch
from jaxtyping import Float
from torch import Tensor, nn

from hpner.decoding.costs import Costs
from hpner.decoding.decoder import Reading
from hpner.decoding.scoring import Scoring
from hpner.networks.config import EncoderConfig, NetworkConfig, TransformerConfig
from hpner.networks.network import Network
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.batches import IndexedText
from hpner.networks.neural.contextual import FeatureCache, Frozen, Live
from hpner.networks.neural.encoder import BiLstmEncoder
from hpner.networks.neural.output import OutputLayer, cost_features
from hpner.networks.neural.vectors import WordVectors
from hpner.text.passages import alone
from hpner.text.sentences import Sentence

_TOKENS_PER_BATCH = 4_000
_TOKENS_PER_CUDA_BATCH = 40_000
# Adam moves a parameter little in the few steps that each target type gets.
_TRANSITION_SHIFT_GAIN = 8.0
_CUDNN_FLAGS = threading.Lock()  # they are the whole process's


class NeuralNetwork(Network):
    def __init__(
        self, config: NetworkConfig, vectors: WordVectors | Backbone, scoring: Scoring | None = None
    ) -> None:
        super().__init__(config, scoring)
        assert isinstance(config.encoder, EncoderConfig)
        self.vectors = vectors
        self.cache: FeatureCache | None = None
        self.tuned: nn.Module | None = None  # the backbone, while it is fine-tuned
        labels = len(self.structure.label_types)
        targets = len(config.types) if config.takes_costs else 0
        self.encoder = BiLstmEncoder(config.encoder, vectors.size)
        columns = 3 * labels if config.has_bounds else labels
        self.output = OutputLayer(self.encoder.size, columns, targets)
        self.transitions = nn.Parameter(torch.zeros(labels + 1, labels + 1))
        if config.shifts_transitions:
            self.transition_shifts = nn.Parameter(torch.zeros(targets, 3, labels + 1, labels + 1))

    def index(self, sentences: Sequence[Sentence]) -> IndexedText:
        source, device = self.vectors, self.device
        if isinstance(source, WordVectors):
            return IndexedText(sentences, source, device)
        if isinstance(encoder := self.config.encoder, TransformerConfig) and encoder.reads_alone:
            sentences = alone(sentences)
        if self.tuned:
            return IndexedText(sentences, Live(source, self.tuned, sentences, device), device)
        return IndexedText(sentences, Frozen(source, sentences, device, self.cache), device)

    def read(self, text: IndexedText) -> Reading:
        packing = text.packing
        features = torch.empty(packing.offsets[-1], self.encoder.size, device=self.device)
        # cuDNN's default TF32 would move scores in the third digit, and with the batch.
        exclusive = _CUDNN_FLAGS if features.is_cuda else nullcontext()
        with exclusive, torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            for group in text.groups(
                _TOKENS_PER_CUDA_BATCH if features.is_cuda else _TOKENS_PER_BATCH
            ):
                features[packing.tensor(packing.tokens_of(group))] = self.encoder(text.batch(group))
        scores = self.output.neutral(features)
        at_costs = _AtCosts(self, features, scores) if self.config.takes_costs else None
        return Reading(packing, scores, self.transitions.detach(), at_costs=at_costs)

    def transitions_at(self, target: int, costs: Float[Tensor, " 3"]) -> Tensor:
        """At some `Costs.values`."""
        if not self.config.shifts_transitions:
            return self.transitions
        weights = _TRANSITION_SHIFT_GAIN * cost_features(costs)
        return self.transitions + (weights[:, None, None] * self.transition_shifts[target]).sum(0)


class _AtCosts:
    """Keeps the latest target's shifts, so that a drag of its costs is a weighted sum."""

    def __init__(self, network: NeuralNetwork, features: Tensor, neutral: Tensor) -> None:
        self._network, self._features, self._neutral = network, features, neutral
        self._latest: tuple[int, Float[Tensor, "3 cell"]] | None = None

    @torch.no_grad()
    def __call__(self, costs: Costs) -> tuple[Tensor, Tensor]:
        network, latest = self._network, self._latest
        target = network.config.types.index(costs.target)
        values = self._neutral.new_tensor(costs.values)
        if latest is None or latest[0] != target:
            shifts = network.output.shifts(self._features, target)
            latest = self._latest = target, shifts.transpose(0, 1).flatten(1)
        scores = self._neutral.flatten().addmv(latest[1].T, cost_features(values))
        return scores.view_as(self._neutral), network.transitions_at(target, values).detach()
