"""An operating point is a model plus these settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from hpner.errors import InputError, shorten
from hpner.models.config import NetworkConfig

TARGET_COST_RANGE = (1.0, 8.0)
OTHER_COST_RANGE = (0.0001, 1.0)
O_BIAS_RANGE = (-10.0, 10.0)
THRESHOLD_RANGE = (0.0, 1.0)
WHY_NO_COSTS = "it is trained by likelihood, which has no costs"


@dataclass(frozen=True)
class Costs:
    """The paper's ℓ_tgt, for a false mention of the target type, and ℓ_other."""

    target: str
    false_target: float = 1.0
    other: float = 1.0

    def __post_init__(self) -> None:
        # Training draws its costs from these ranges, so a model knows no others.
        _check_range("the cost of a false target mention", self.false_target, TARGET_COST_RANGE)
        _check_range("the cost of other errors", self.other, OTHER_COST_RANGE)

    @property
    def are_neutral(self) -> bool:
        return self.false_target == self.other == 1.0


@dataclass(frozen=True)
class Settings:
    """A type with no threshold keeps all its mentions."""

    thresholds: Mapping[str, float] = field(default_factory=dict)
    costs: Costs | None = None
    o_bias: float = 0.0

    def __post_init__(self) -> None:
        for threshold in self.thresholds.values():
            _check_range("a threshold", threshold, THRESHOLD_RANGE)
        _check_range("the O bias", self.o_bias, O_BIAS_RANGE)


def settings_for(
    config: NetworkConfig,
    threshold: float | Mapping[str, float] | None,
    cost: Mapping[str, float],
    other_cost: float,
    o_bias: float,
) -> Settings:
    """Settings as users give them, checked against the model that will take them."""
    if threshold is not None and not isinstance(threshold, Mapping):
        threshold = dict.fromkeys(config.types, threshold)
    thresholds = dict(threshold or {})
    for type_ in [*thresholds, *cost]:
        if type_ not in config.types:
            known = ", ".join(config.types)
            raise InputError(f"unknown type {shorten(type_)}; this model's types are {known}")
    if {*cost.values(), other_cost} != {1.0} and not config.takes_costs:
        raise InputError(
            f"this model cannot take costs at tagging time: {WHY_NO_COSTS}. "
            "Use a threshold, or an ssvm or semi-ssvm model"
        )
    if len(cost) > 1:
        raise InputError(f"costs take one target type, not {' and '.join(cost)}")
    if not cost and other_cost != 1.0:
        raise InputError("the cost of other errors needs a target type; give a cost for one too")
    costs = [Costs(target, value, other_cost) for target, value in cost.items()]
    return Settings(thresholds, costs[0] if costs else None, o_bias)


def _check_range(what: str, value: float, limits: tuple[float, float]) -> None:
    if math.isnan(value) or not limits[0] <= value <= limits[1]:
        raise InputError(f"{what} must be from {limits[0]:g} to {limits[1]:g}, not {value:g}")
