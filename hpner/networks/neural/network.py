"""The neural models: an encoder and an output layer."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.decoding.decoder import Reading
from hpner.decoding.scoring import Scoring
from hpner.decoding.shifts import Shifts, cost_weights
from hpner.networks.batch_sizes import TOKENS_PER_BATCH, TOKENS_PER_CUDA_BATCH, in_batches_that_fit
from hpner.networks.config import TRANSITION_SHIFT_GAIN, FeatureConfig, NetworkConfig, TunedConfig
from hpner.networks.devices import exact_lstms
from hpner.networks.network import Network
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.batches import Batched, IndexedText
from hpner.networks.neural.encoder import BareEncoder, BiLstmEncoder
from hpner.networks.neural.kept_features import Batch, place_for_features
from hpner.networks.neural.output import OutputLayer
from hpner.networks.neural.tuned import ChunkedText, ReadText, TunedBackbone, WindowedText
from hpner.networks.neural.vectors import WordVectors
from hpner.text.passages import alone, chunks
from hpner.text.sentences import Sentence

_FEWEST_ROWS = 16  # BLAS rounds a product of fewer otherwise, so a text's neighbours would matter
# It gives what `Backbone.frozen` would for each chunk, in order.
VectorCache = Callable[[Backbone, list[list[Sentence]], torch.device], Iterable[Tensor]]


class NeuralNetwork(Network):
    def __init__(
        self, config: NetworkConfig, vectors: WordVectors | Backbone, scoring: Scoring | None = None
    ) -> None:
        super().__init__(config, scoring)
        assert not isinstance(config.encoder, FeatureConfig)
        self.vectors = vectors
        self.cache: VectorCache | None = None
        self.tuned: nn.Module | None = None  # the backbone, while it is fine-tuned
        labels = len(self.structure.label_types)
        targets = len(config.types) if config.takes_costs else 0
        self.encoder: BareEncoder | BiLstmEncoder
        if isinstance(config.encoder, TunedConfig):
            self.encoder = BareEncoder(config.encoder, vectors.size)
        else:
            self.encoder = BiLstmEncoder(config.encoder, vectors.size)
        columns = 3 * labels if config.has_bounds else labels
        self.output = OutputLayer(self.encoder.size, columns, targets)
        self.transitions = nn.Parameter(torch.zeros(labels + 1, labels + 1))
        if config.shifts_transitions:
            self.transition_shifts = nn.Parameter(torch.zeros(targets, 3, labels + 1, labels + 1))

    def index(self, sentences: Sequence[Sentence]) -> Batched:
        source = self.vectors
        if isinstance(source, WordVectors):
            return IndexedText(sentences, source, self.device)
        if self.config.reads_alone:
            sentences = alone(sentences)
        if not isinstance(source, TunedBackbone):
            return IndexedText(sentences, self._frozen_vectors(source, sentences), self.device)
        if self.tuned:
            return WindowedText(sentences, source, self.tuned, self.device)
        return ReadText(sentences, self._frozen_vectors(source, sentences))

    def index_once(self, sentences: Sequence[Sentence]) -> Batched:
        if self.tuned or not isinstance(self.vectors, TunedBackbone):
            return self.index(sentences)
        if self.config.reads_alone:
            sentences = alone(sentences)
        return ChunkedText(sentences, partial(self._frozen_vectors, self.vectors), self.device)

    def read(self, text: Batched) -> Reading:
        batch_size = TOKENS_PER_CUDA_BATCH if self.device.type == "cuda" else TOKENS_PER_BATCH
        with exact_lstms(self.device):
            return in_batches_that_fit(partial(self._read_in_batches, text), batch_size)

    def transitions_at(self, target: int, costs: Float[Tensor, " 3"]) -> Tensor:
        """Give the transitions at some `Costs.values` for one target type."""
        if not self.config.shifts_transitions:
            return self.transitions
        weights = TRANSITION_SHIFT_GAIN * cost_weights(costs)
        return self.transitions + (weights[:, None, None] * self.transition_shifts[target]).sum(0)

    def _frozen_vectors(self, backbone: Backbone, sentences: Sequence[Sentence]) -> Tensor:
        """Read each token's vector once, in the chunks that tagging uses, so both round alike."""
        parts = list(chunks(sentences))
        tokens = sum(len(sentence.tokens) for sentence in sentences)
        vectors = torch.empty(tokens, backbone.size, dtype=torch.half, device=self.device)
        fresh = (backbone.frozen(part, self.device) for part in parts)
        start = 0
        for read in self.cache(backbone, parts, self.device) if self.cache else fresh:
            vectors[start : start + len(read)] = read
            start += len(read)
        return vectors

    def _read_in_batches(self, text: Batched, batch_size: int) -> Reading:
        packing = text.packing
        length = int(packing.offsets[-1])
        scores = torch.empty(length, self.output.neutral.out_features, device=self.device)
        kept = place_for_features(length, self.device) if self.config.takes_costs else None
        for group in text.groups(batch_size):
            tokens = packing.tensor(packing.tokens_of(group))
            features = self.encoder(text.batch(group))
            padded = functional.pad(features, (0, 0, 0, max(0, _FEWEST_ROWS - len(features))))
            scores[tokens] = self.output.neutral(padded)[: len(features)]
            if kept is not None:
                kept.append((tokens, features))
        reading = Reading(packing, scores, self.transitions.detach())
        if kept is None:
            return reading
        return reading._replace(shifts=partial(self._shifts, kept, scores.shape))

    @torch.no_grad()
    def _shifts(self, kept: Iterable[Batch], shape: torch.Size, target: str) -> Shifts:
        index = self.config.types.index(target)
        scores = torch.empty(3, *shape, device=self.device)
        for tokens, features in kept:
            scores[:, tokens] = self.output.shifts(features, index).transpose(0, 1)
        if not self.config.shifts_transitions:
            return Shifts(scores, self.transitions.new_zeros(3, *self.transitions.shape))
        return Shifts(scores, TRANSITION_SHIFT_GAIN * self.transition_shifts[index])
