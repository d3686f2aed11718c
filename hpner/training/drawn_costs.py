"""The costs of a batch: fixed, or drawn for each sentence so that one model learns them all."""

from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from hpner.decoding.costs import MISSED_COST_RANGE, OTHER_COST_RANGE, TARGET_COST_RANGE
from hpner.structs.packing import Ints

_NEUTRAL_SHARE = 0.2
_SHARE_WITH_A_MISSED_COST = 0.25


class BatchCosts(NamedTuple):
    """A batch shares its target type; each sentence has its own `Costs.values`."""

    target: int
    values: Float[Tensor, "sentence 3"]

    def by_label(self, label_types: Ints) -> Float[Tensor, "sentence 2 label"]:
        is_target = torch.from_numpy(label_types == self.target)
        is_target = is_target.to(self.values.device, non_blocking=True)
        false = torch.where(is_target, self.values[:, :1], self.values[:, 1:2])
        return torch.stack([false, self.values[:, 2:] * is_target], dim=1)


def draw_costs(
    generator: np.random.Generator, types: int, sentences: int, device: torch.device
) -> BatchCosts:
    """Log-uniform over the sliders' ranges, but for a share left neutral."""
    lift = np.array([0, 0, 1])  # the missed cost starts at zero, which has no logarithm
    low, high = np.log(np.array([TARGET_COST_RANGE, OTHER_COST_RANGE, MISSED_COST_RANGE]).T + lift)
    values = np.exp(generator.uniform(low, high, size=(sentences, 3))) - lift
    values[generator.random(sentences) >= _SHARE_WITH_A_MISSED_COST, 2] = 0
    values[generator.random(sentences) < _NEUTRAL_SHARE] = 1, 1, 0
    drawn = torch.from_numpy(values).float().to(device, non_blocking=True)
    return BatchCosts(int(generator.integers(types)), drawn)
