"""The costs that each training sentence draws, so that one model learns them all."""

from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor

from hpner.models.settings import OTHER_COST_RANGE, TARGET_COST_RANGE

_NEUTRAL_SHARE = 0.2


class DrawnCosts(NamedTuple):
    """A batch shares its target type; each sentence has its own (ℓ_tgt, ℓ_other)."""

    target: int
    pairs: Float[Tensor, "sentence 2"]

    def by_label(self, label_types: NDArray[np.int64]) -> Float[Tensor, "sentence label"]:
        is_target = torch.from_numpy(label_types == self.target).to(self.pairs.device)
        return torch.where(is_target, self.pairs[:, :1], self.pairs[:, 1:])


def draw_costs(
    generator: np.random.Generator, types: int, sentences: int, device: torch.device
) -> DrawnCosts:
    """Both costs are log-uniform over the sliders' ranges, but for a share left at (1, 1)."""
    low, high = np.log([TARGET_COST_RANGE, OTHER_COST_RANGE]).T
    pairs = np.exp(generator.uniform(low, high, size=(sentences, 2)))
    pairs[generator.random(sentences) < _NEUTRAL_SHARE] = 1.0
    return DrawnCosts(int(generator.integers(types)), torch.from_numpy(pairs).float().to(device))
