"""What every network has: a structure, and a way to read text into its scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hpner.decoding.decoder import Decoder, Reading
from hpner.decoding.scoring import Scoring
from hpner.decoding.structures import Structure, type_indices
from hpner.networks.config import NetworkConfig
from hpner.networks.decoders import structure_of
from hpner.structs import Lattice, Packing, Segmentation
from hpner.structs.packing import ranges
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence


class Network(nn.Module, ABC):
    """A module that scores each token's labels. `forbidden` marks the transitions never taken."""

    structure: Structure
    forbidden: Tensor

    def __init__(self, config: NetworkConfig, scoring: Scoring | None) -> None:
        super().__init__()
        self.config = config
        self.scoring = scoring or Scoring()
        self.structure = structure_of(config)
        forbidden = torch.from_numpy(~self.structure.allowed)
        self.register_buffer("forbidden", forbidden, persistent=False)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def index(self, sentences: Sequence[Sentence]) -> Any:
        """Prepare some sentences for `read`, in a form that training does not change."""

    def index_once(self, sentences: Sequence[Sentence]) -> Any:
        """Prepare some sentences for a single `read`, for which less of them need be held."""
        return self.index(sentences)

    @abstractmethod
    def read(self, text: Any) -> Reading: ...

    @torch.no_grad()
    def decoder(self, text: Any) -> Decoder:
        """Read what `index` gave, with dropout off, so that it decodes at any settings."""
        if self.training:  # `eval` visits every module, which a call for one sentence would feel
            self.eval()
        return Decoder(self.read(text), self.structure, self.config.types, self.scoring)

    def lattice(self, reading: Reading) -> Lattice:
        return reading.lattice(self.structure.max_widths, self.forbidden)

    def gold_path(self, sentences: Sequence[Sentence], packing: Packing) -> Segmentation:
        return self.path_of(MentionTable.of(sentences), packing)

    def path_of(self, gold: MentionTable, packing: Packing) -> Segmentation:
        labels = np.zeros(packing.offsets[-1], dtype=np.int64)
        widths = np.ones_like(labels)
        tokens = ranges(packing.offsets[gold.sentence] + gold.first, gold.length)
        types = type_indices(gold.type, self.config.types)
        labels[tokens], widths[tokens] = self.structure.paths(types, gold.length)
        return Segmentation(packing.tensor(labels), packing.tensor(widths))
