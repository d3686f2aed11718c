"""How a network's path scores become mentions' scores."""

import math
from dataclasses import dataclass

from hpner.decoding.equal_strings import EQUAL_STRINGS_WEIGHT_RANGE


@dataclass(frozen=True)
class Scoring:
    """The settings under which path scores are read as energies. They never change the best path.

    The hinge keeps a segment only a fixed margin ahead of each way of splitting it, and a long
    one has many. `split_penalty`, on a segment that follows its own type, stops those draining it.
    Evidence from equal strings in the passage can change the mentions too.
    """

    temperature: float = 1.0
    split_penalty: float = 0.0
    equal_strings_weight: float = 0.0

    def __post_init__(self) -> None:
        if not (0 < self.temperature < math.inf and 0 <= self.split_penalty < math.inf):
            raise ValueError("the temperature or the split penalty is out of range")
        least, most = EQUAL_STRINGS_WEIGHT_RANGE
        if not least <= self.equal_strings_weight <= most:
            raise ValueError("the weight of equal strings is out of range")
