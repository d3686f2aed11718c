"""Encoder, output layer and structure, put together."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor, nn

from hpner.corpus.sentences import Sentence
from hpner.models.batches import IndexedText
from hpner.models.config import NetworkConfig, Scoring
from hpner.models.encoder import BiLstmEncoder
from hpner.models.output import OutputLayer, cost_features
from hpner.models.structures import structure_for
from hpner.models.vectors import WordVectors
from hpner.structs import Lattice, Packing, Segmentation

# Adam moves a parameter little in the few steps that each target type gets.
_TRANSITION_SHIFT_GAIN = 8.0


class Network(nn.Module):
    forbidden: Tensor

    def __init__(
        self, config: NetworkConfig, vectors: WordVectors, scoring: Scoring | None = None
    ) -> None:
        super().__init__()
        self.config, self.vectors, self.scoring = config, vectors, scoring or Scoring()
        self.structure = structure_for(config)
        labels = len(self.structure.label_types)
        targets = len(config.types) if config.takes_costs else 0
        self.encoder = BiLstmEncoder(config.encoder, vectors.size)
        self.output = OutputLayer(self.encoder.size, labels, targets)
        self.transitions = nn.Parameter(torch.zeros(labels + 1, labels + 1))
        if config.shifts_transitions:
            self.transition_shifts = nn.Parameter(torch.zeros(targets, 3, labels + 1, labels + 1))
        forbidden = torch.from_numpy(~self.structure.allowed)
        self.register_buffer("forbidden", forbidden, persistent=False)

    @property
    def device(self) -> torch.device:
        return self.transitions.device

    def index(self, sentences: Sequence[Sentence]) -> IndexedText:
        return IndexedText([sentence.tokens for sentence in sentences], self.vectors, self.device)

    def transitions_at(self, target: int, costs: Float[Tensor, " 3"]) -> Tensor:
        """At some `Costs.values`."""
        if not self.config.shifts_transitions:
            return self.transitions
        weights = _TRANSITION_SHIFT_GAIN * cost_features(costs)
        return self.transitions + (weights[:, None, None] * self.transition_shifts[target]).sum(0)

    def lattice(
        self,
        scores: Float[Tensor, "token label"],
        packing: Packing,
        transitions: Tensor | None = None,
        scoring: Scoring | None = None,
    ) -> Lattice:
        transitions = self.transitions if transitions is None else transitions
        transitions = transitions.masked_fill(self.forbidden, -math.inf)
        if scoring:
            repeats = torch.eye(len(transitions), device=self.device)
            repeats[0], repeats[-1] = 0, 0  # O, and the sentence's edge
            transitions = transitions / scoring.temperature - scoring.split_penalty * repeats
            scores = scores / scoring.temperature
        return Lattice(scores, transitions, self.structure.max_widths, packing)

    def gold_path(self, sentences: Sequence[Sentence], packing: Packing) -> Segmentation:
        labels = np.zeros(packing.offsets[-1], dtype=np.int64)
        widths = np.ones_like(labels)
        type_index = {type_: index for index, type_ in enumerate(self.config.types)}
        for offset, sentence in zip(packing.offsets[:-1].tolist(), sentences, strict=True):
            for mention in sentence.mentions:
                start, length = offset + mention.first, mention.last - mention.first + 1
                for label, width in self.structure.segments(type_index[mention.type], length):
                    labels[start : start + width], widths[start : start + width] = label, 0
                    start += width
                    widths[start - 1] = width
        return Segmentation(packing.tensor(labels), packing.tensor(widths))
