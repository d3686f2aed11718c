"""What every model has: a structure, and a way to read text into its scores."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor, nn

from hpner.corpus.sentences import Sentence
from hpner.models.config import NetworkConfig, Scoring
from hpner.models.costs import Costs
from hpner.models.structures import structure_for
from hpner.structs import Edges, Lattice, Packing, Segmentation


class Reading(NamedTuple):
    """Some text's scores at neutral costs. `at_costs` gives scores and transitions at others."""

    packing: Packing
    scores: Float[Tensor, "token label"]
    transitions: Float[Tensor, "label+1 label+1"]
    edges: Edges | None = None
    at_costs: Callable[[Costs], tuple[Tensor, Tensor]] | None = None


class Network(nn.Module, ABC):
    forbidden: Tensor

    def __init__(self, config: NetworkConfig, scoring: Scoring | None) -> None:
        super().__init__()
        self.config, self.scoring = config, scoring or Scoring()
        self.structure = structure_for(config)
        forbidden = torch.from_numpy(~self.structure.allowed)
        self.register_buffer("forbidden", forbidden, persistent=False)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def index(self, sentences: Sequence[Sentence]) -> Any:
        """The sentences, prepared for `read`. Training does not change this."""

    @abstractmethod
    def read(self, text: Any) -> Reading: ...

    def lattice(self, reading: Reading, scoring: Scoring | None = None) -> Lattice:
        scores, edges = reading.scores, reading.edges
        transitions = reading.transitions.masked_fill(self.forbidden, -math.inf)
        if scoring:
            repeats = torch.eye(len(transitions), device=self.device)
            repeats[0], repeats[-1] = 0, 0  # O, and the sentence's edge
            transitions = transitions / scoring.temperature - scoring.split_penalty * repeats
            scores = scores / scoring.temperature
            edges = edges and Edges(edges.scores / scoring.temperature, edges.columns)
        return Lattice(scores, transitions, self.structure.max_widths, reading.packing, edges=edges)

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
