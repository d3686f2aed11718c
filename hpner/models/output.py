"""One output layer for all costs (loss-conditional training; Dosovitskiy and Djolonga 2020)."""

import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

_OTHER_COST_SCALE = 4.0


class OutputLayer(nn.Module):
    """Token scores are `W₀h + z₁W₁h + z₂W₂h`, with a `W₁` and a `W₂` for each target type."""

    def __init__(self, features: int, labels: int, targets: int) -> None:
        super().__init__()
        self.neutral = nn.Linear(features, labels)
        self.shift_weight = nn.Parameter(torch.zeros(targets, 2, labels, features))
        self.shift_bias = nn.Parameter(torch.zeros(targets, 2, labels))

    def shifts(
        self, features: Float[Tensor, "token feature"], target: int
    ) -> Float[Tensor, "token 2 label"]:
        """`W₁h` and `W₂h`. With them cached, a change of costs is a weighted sum."""
        weight, bias = self.shift_weight[target].flatten(0, 1), self.shift_bias[target].flatten()
        return torch.unflatten(functional.linear(features, weight, bias), 1, (2, -1))


def shifted(
    neutral: Float[Tensor, "token label"],
    shifts: Float[Tensor, "token 2 label"],
    costs: Float[Tensor, "#token 2"],
) -> Float[Tensor, "token label"]:
    """Token scores at the costs (ℓ_tgt, ℓ_other). At (1, 1) they are the neutral ones."""
    logs = costs.log()
    scores = torch.addcmul(neutral, shifts[:, 0], logs[:, :1])
    return torch.addcmul(scores, shifts[:, 1], -logs[:, 1:] / _OTHER_COST_SCALE)
