"""Matrices as whole numbers of 8 bits, each row with a scale under the name `NAME/scales`."""

import torch
from torch import Tensor

from hpner.networks.neural.small.sizes import SCALES
from hpner.networks.neural.vectors import in_levels

# x86 processors without VNNI add two products in 16 bits, which a level above 63 can overflow.
_LARGEST_LEVEL = 63


def quantized(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Copy weights to the CPU: the large matrices in 8 bits, and the rest in 16."""
    stored = {}
    for name, tensor in weights.items():
        values = tensor.detach().to("cpu", torch.float32)
        if values.dim() == 2 and name not in ("cases", "positions"):
            stored[name], stored[name + SCALES] = in_levels(values, _LARGEST_LEVEL)
        else:
            stored[name] = values.half()
    return stored


def restored(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * stored[name + SCALES][:, None] if name + SCALES in stored else tensor.float()
        for name, tensor in stored.items()
        if not name.endswith(SCALES)
    }
