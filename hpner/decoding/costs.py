"""What each kind of error costs a margin model in training."""

from dataclasses import dataclass

from hpner.system.errors import check_range

TARGET_COST_RANGE = (1.0, 8.0)
OTHER_COST_RANGE = (0.0001, 1.0)
MISSED_COST_RANGE = (0.0, 8.0)


@dataclass(frozen=True)
class Costs:
    """The paper's costs ℓ_tgt and ℓ_other, and what a missed target mention costs on top."""

    target: str
    false_target: float = 1.0
    other: float = 1.0
    missed: float = 0.0

    def __post_init__(self) -> None:
        # Training draws its costs from these ranges, so a model knows no others.
        check_range("the cost of a false target mention", self.false_target, TARGET_COST_RANGE)
        check_range("the cost of other errors", self.other, OTHER_COST_RANGE)
        check_range("the cost of a missed target mention", self.missed, MISSED_COST_RANGE)

    @property
    def values(self) -> tuple[float, float, float]:
        return float(self.false_target), float(self.other), float(self.missed)

    @property
    def shown(self) -> tuple[float, ...]:
        """The values to show: the paper's two, and the third if it is in use."""
        return self.values if self.missed else self.values[:2]

    @property
    def are_neutral(self) -> bool:
        return self.values == (1, 1, 0)

    @property
    def slug(self) -> str:
        """The costs as part of a folder's name, such as ORG-3-0.01."""
        if self.are_neutral:
            return "neutral"
        target = "".join(c if c.isalnum() else "_" for c in self.target)
        return "-".join([target, *(f"{value:.15g}" for value in self.shown)])
