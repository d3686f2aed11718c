"""What every model has: a structure, and a way to read text into its scores."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor, nn

from hpner.decoding.costs import Costs
from hpner.decoding.structures import structure_for
from hpner.networks.config import NetworkConfig, Scoring
from hpner.structs import Edges, Lattice, Packing, Segmentation
from hpner.structs.packing import Ints, ranges
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence


class Reading(NamedTuple):
    """Some text's scores at neutral costs. `at_costs` gives scores and transitions at others.

    With bounds, the columns of `scores` are each label's inside, then begin, then end scores.
    """

    packing: Packing
    scores: Float[Tensor, "token label"]
    transitions: Float[Tensor, "label+1 label+1"]
    edges: Edges | None = None
    at_costs: Callable[[Costs], tuple[Tensor, Tensor]] | None = None


class Network(nn.Module, ABC):
    forbidden: Tensor

    def __init__(self, config: NetworkConfig, scoring: Scoring | None) -> None:
        super().__init__()
        self.config = config
        self.scoring = scoring or Scoring()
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

    def lattice(self, reading: Reading) -> Lattice:
        widths = self.structure.max_widths
        scores, bounds = reading.scores, None
        if self.config.has_bounds:
            scores, bounds = scores.split([len(widths), 2 * len(widths)], dim=1)
            bounds = bounds.unflatten(1, (2, -1))
        transitions = reading.transitions.masked_fill(self.forbidden, -math.inf)
        return Lattice(
            scores, transitions, widths, reading.packing, edges=reading.edges, bounds=bounds
        )

    def type_indices(self, types: NDArray[np.str_]) -> Ints:
        """-1 for a type that this network lacks."""
        indices = np.full(len(types), -1)
        for index, type_ in enumerate(self.config.types):
            indices[types == type_] = index
        return indices

    def gold_path(self, sentences: Sequence[Sentence], packing: Packing) -> Segmentation:
        gold = MentionTable.of(sentences)
        labels = np.zeros(packing.offsets[-1], dtype=np.int64)
        widths = np.ones_like(labels)
        tokens = ranges(packing.offsets[gold.sentence] + gold.first, gold.length)
        labels[tokens], widths[tokens] = self.structure.paths(
            self.type_indices(gold.type), gold.length
        )
        return Segmentation(packing.tensor(labels), packing.tensor(widths))
