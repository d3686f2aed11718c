"""An operating point's settings: thresholds, costs and the O bias."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from hpner.decoding.costs import Costs
from hpner.models.model import Abilities
from hpner.system.errors import InputError, check_range, check_type

O_BIAS_RANGE = (-10.0, 10.0)
THRESHOLD_RANGE = (0.0, 1.0)
UNREACHED = math.inf


@dataclass(frozen=True)
class Settings:
    """A type with no threshold keeps all its mentions, and one that is `left_out` none.

    Thresholds that were tuned on lone sentences hold only if each is read `alone`.
    """

    thresholds: Mapping[str, float] = field(default_factory=dict)
    costs: Costs | None = None
    o_bias: float = 0.0
    left_out: tuple[str, ...] = ()
    alone: bool = False

    def __post_init__(self) -> None:
        for threshold in self.thresholds.values():
            check_range("a threshold", threshold, THRESHOLD_RANGE)
        check_range("the O bias", self.o_bias, O_BIAS_RANGE)

    def tightened(self, thresholds: Mapping[str, float]) -> "Settings":
        """Raise each type's threshold to the given one, if that is stricter."""
        raised = dict(self.thresholds)
        for type_, threshold in thresholds.items():
            raised[type_] = max(threshold, raised.get(type_, 0))
        return replace(self, thresholds=raised)

    def types_stricter_than(self, other: "Settings") -> set[str]:
        """Name the types that have a higher threshold here than in `other`."""
        cutoffs = other.cutoffs
        return {type_ for type_, cutoff in self.cutoffs.items() if cutoff > cutoffs.get(type_, 0)}

    @property
    def moves_decoding(self) -> bool:
        """Whether they can change the decoded mentions. A threshold only filters those."""
        return bool(self.costs or self.o_bias)

    @property
    def cutoffs(self) -> dict[str, float]:
        """The thresholds, with one that nothing reaches for each type that is left out."""
        return {**self.thresholds, **dict.fromkeys(self.left_out, UNREACHED)}

    @property
    def tag_options(self) -> list[str]:
        """The options that make `hpner tag` act at these settings."""
        options = []
        for type_, threshold in self.thresholds.items():
            options += ["--threshold", f"{type_}={threshold:.15g}"]
        if self.costs:
            options += ["--cost", f"{self.costs.target}={self.costs.false_target:.15g}"]
            options += ["--other-cost", f"{self.costs.other:.15g}"]
        if self.costs and self.costs.missed:
            options += ["--missed-cost", f"{self.costs.missed:.15g}"]
        if self.o_bias:
            options += ["--o-bias", f"{self.o_bias:.15g}"]
        return options


def costs_for(cost: Mapping[str, float] | None, other: float, missed: float) -> Costs | None:
    """Read costs as users give them: the target type with its cost, and the other two."""
    if not cost:
        if (other, missed) != (1, 0):
            advice = "give a cost for one too, such as ORG=1"
            raise InputError(f"this cost needs a target type; {advice}")
        return None
    if len(cost) > 1:
        raise InputError(f"costs take one target type, not {' and '.join(cost)}")
    [(target, false_target)] = cost.items()
    return Costs(target, false_target, other, missed)


def checked_settings(
    abilities: Abilities,
    threshold: float | Mapping[str, float] | None,
    costs: Costs | None,
    o_bias: float,
) -> Settings:
    """Build settings, and refuse those that a model cannot take. One threshold is for all types."""
    if threshold is not None and not isinstance(threshold, Mapping):
        threshold = dict.fromkeys(abilities.types, threshold)
    thresholds = dict(threshold or {})
    for type_ in [*thresholds, *([costs.target] if costs else [])]:
        check_type(type_, abilities.types, "this model's")
    if costs and not costs.are_neutral and abilities.why_no_costs:
        raise InputError(
            f"this model cannot take costs at tagging time: {abilities.why_no_costs}. "
            "Use a threshold, or a model trained for all costs, such as semi-ssvm"
        )
    if any(thresholds.values()) and not abilities.has_scores:
        advice = "A vote of several systems has scores: see hpner ensemble --vote"
        raise InputError(f"this model has no scores, so it cannot take a threshold. {advice}")
    if o_bias and not abilities.takes_o_bias:
        cause = "its mentions, or those of one of its members, are fixed"
        raise InputError(f"this model cannot take an O bias: {cause}")
    return Settings(thresholds, costs, o_bias)


def applicable(settings: Settings, abilities: Abilities) -> Settings:
    """Drop the settings that a model cannot take, and those that change nothing."""
    costs = settings.costs
    if costs and (
        costs.are_neutral or abilities.why_no_costs or costs.target not in abilities.types
    ):
        costs = None
    thresholds = {
        type_: threshold
        for type_, threshold in settings.thresholds.items()
        if threshold and type_ in abilities.types and abilities.has_scores
    }
    o_bias = settings.o_bias if abilities.takes_o_bias else 0.0
    return Settings(thresholds, costs, o_bias, settings.left_out)
