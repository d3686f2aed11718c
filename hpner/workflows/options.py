"""What to train, as a user asks for it. Free of torch, so that a bad option is refused at once."""

from dataclasses import dataclass

from hpner.errors import InputError
from hpner.models.config import DEFAULT_EPOCHS, DEFAULT_MEMBERS, preset
from hpner.models.costs import Costs

WIDEST_SEGMENT = 100


@dataclass(frozen=True)
class Options:
    """`vectors` defaults to the shipped table, and `max_width` to the longest training mention.

    A margin model with `costs` is trained at those alone, as in the paper, and without them for
    all costs. `resample` trains on a bootstrap sample of the sentences, which the seed draws.
    """

    model: str
    epochs: int = DEFAULT_EPOCHS
    seed: int = 0
    device: str = "auto"
    vectors: str | None = None
    init: str | None = None
    max_width: int | None = None
    costs: Costs | None = None
    resample: bool = False

    def __post_init__(self) -> None:
        structure, objective = preset(self.model)
        if self.epochs < 1:
            raise InputError(f"the epochs must be 1 or more, not {self.epochs}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be from 0 to 2^63 - 1, not {self.seed}")
        if self.vectors and self.init:
            raise InputError("a model given to --init brings its own vectors; drop --vectors")
        if self.costs and objective != "margin":
            raise InputError(f"{self.model} is trained by likelihood, which has no costs")
        if self.max_width is not None and structure == "chain":
            raise InputError(f"--max-width caps a segment, and {self.model} has no segments")
        if self.max_width is not None and not 1 <= self.max_width <= WIDEST_SEGMENT:
            raise InputError(f"--max-width must be from 1 to {WIDEST_SEGMENT}")


@dataclass(frozen=True)
class Scale:
    """How much of the paper's experiments to run. The ensemble and fine-tunes default to its."""

    seeds: int = 3
    members: int = DEFAULT_MEMBERS
    tuning_epochs: int = 20

    def __post_init__(self) -> None:
        if self.tuning_epochs < 1:
            raise InputError(f"the tuning epochs must be 1 or more, not {self.tuning_epochs}")
