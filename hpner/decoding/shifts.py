"""How costs move a network's scores: each adds an array of its own, times a weight."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from hpner.decoding.costs import Costs
from hpner.structs.arrays import Array, library

_OTHER_COST_SCALE = 4.0


class Shifts(NamedTuple):
    """What each of one target's three costs adds to a text's scores, at a weight of 1."""

    scores: Float[Array, "3 token label"]
    transitions: Float[Array, "3 label+1 label+1"]


def cost_weights(costs: Float[Array, "*rows 3"]) -> Float[Array, "*rows 3"]:
    """Give the weight of each of `Costs.values`, which is zero where that cost is neutral."""
    xp = library(costs)
    false_target, other, missed = costs[..., 0], costs[..., 1], costs[..., 2]
    weights = [xp.log(false_target), -xp.log(other) / _OTHER_COST_SCALE, xp.log1p(missed)]
    return xp.stack(weights, -1)  # type: ignore[no-any-return]


def at_costs(neutral: Array, shifts: Float[Array, "3 ..."], costs: Costs) -> Array:
    """Give scores or transitions at some costs."""
    moved = neutral
    weights = cost_weights(np.array(costs.values)).tolist()  # type: ignore[arg-type]
    for weight, shift in zip(weights, shifts, strict=True):
        if weight:
            weighted = weight * shift
            weighted += moved
            moved = weighted
    return moved
