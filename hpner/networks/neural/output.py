"""One output layer for all costs (loss-conditional training; Dosovitskiy and Djolonga 2020)."""

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.decoding.shifts import cost_weights


class OutputLayer(nn.Module):
    """A layer whose token scores are `W₀h + Σ zᵣWᵣh`, with a `Wᵣ` for each target type and cost."""

    def __init__(self, features: int, labels: int, targets: int) -> None:
        super().__init__()
        self.neutral = nn.Linear(features, labels)
        self.shift_weight = nn.Parameter(torch.zeros(targets, 3, labels, features))
        self.shift_bias = nn.Parameter(torch.zeros(targets, 3, labels))

    def shifts(
        self, features: Float[Tensor, "token feature"], target: int
    ) -> Float[Tensor, "token 3 label"]:
        """Give each `Wᵣh`. With them cached, a change of costs is a weighted sum."""
        weight = self.shift_weight[target].flatten(0, 1)
        bias = self.shift_bias[target].flatten()
        return torch.unflatten(functional.linear(features, weight, bias), 1, (3, -1))


def shifted(
    neutral: Float[Tensor, "token label"],
    shifts: Float[Tensor, "token 3 label"],
    costs: Float[Tensor, "#token 3"],
) -> Float[Tensor, "token label"]:
    """Give the token scores at some `Costs.values`."""
    weights = cost_weights(costs)
    scores = torch.addcmul(neutral, shifts[:, 0], weights[:, :1])
    return scores.addcmul_(shifts[:, 1], weights[:, 1:2]).addcmul_(shifts[:, 2], weights[:, 2:])
