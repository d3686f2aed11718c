"""An operating point is a model plus these settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from hpner.corpus.table import MentionTable
from hpner.errors import InputError, check_range, check_type
from hpner.models.config import NetworkConfig
from hpner.models.costs import Costs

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
        stricter = {t: max(value, self.thresholds.get(t, 0)) for t, value in thresholds.items()}
        return replace(self, thresholds={**self.thresholds, **stricter})

    @property
    def moves_decoding(self) -> bool:
        """A threshold only filters."""
        return bool(self.costs or self.o_bias)

    @property
    def cutoffs(self) -> dict[str, float]:
        return {**self.thresholds, **dict.fromkeys(self.left_out, UNREACHED)}


@dataclass(frozen=True)
class Abilities:
    """Which settings a model takes. One that cannot tag new text takes no O bias either."""

    types: tuple[str, ...]
    why_no_costs: str | None
    has_scores: bool = True
    can_tag: bool = True
    templates: tuple[str, ...] = ()

    @classmethod
    def of(cls, config: NetworkConfig) -> "Abilities":
        why_no_costs = None if config.takes_costs else config.why_no_costs
        return cls(config.types, why_no_costs, templates=config.templates)

    @classmethod
    def pooled(cls, members: Sequence["Abilities"]) -> "Abilities":
        types = tuple(sorted({type_ for member in members for type_ in member.types}))
        templates = tuple(dict.fromkeys(t for member in members for t in member.templates))
        lacks_costs = any(member.why_no_costs for member in members)
        why_no_costs = "one of its members takes none" if lacks_costs else None
        return cls(types, why_no_costs, templates=templates)


def costs_for(cost: Mapping[str, float] | None, other: float, missed: float) -> Costs | None:
    """Costs as users give them: the target type with its cost, and the other two."""
    if cost and len(cost) > 1:
        raise InputError(f"costs take one target type, not {' and '.join(cost)}")
    if not cost and (other, missed) != (1, 0):
        raise InputError("this cost needs a target type; give a cost for one too, such as ORG=1")
    return next(
        (Costs(target, value, other, missed) for target, value in (cost or {}).items()), None
    )


def settings_for(
    model: Abilities,
    threshold: float | Mapping[str, float] | None,
    costs: Costs | None,
    o_bias: float,
    exported: Settings | None = None,
) -> Settings:
    """Checked against the model. An export keeps its own, which a threshold can only tighten."""
    if threshold is not None and not isinstance(threshold, Mapping):
        threshold = dict.fromkeys(model.types, threshold)
    thresholds = dict(threshold or {})
    for type_ in [*thresholds, *([costs.target] if costs else [])]:
        check_type(type_, model.types, "this model's")
    if costs and not costs.are_neutral and model.why_no_costs:
        raise InputError(
            f"this model cannot take costs at tagging time: {model.why_no_costs}. "
            "Use a threshold, or a model trained for all costs, such as semi-ssvm"
        )
    asked = Settings(thresholds, costs, o_bias)
    if exported is None:
        return asked
    has_other_costs = costs and not costs.are_neutral and costs != exported.costs
    if has_other_costs or o_bias not in (0, exported.o_bias):
        raise InputError("an exported tagger's promise holds only at its own costs and O bias")
    return exported.tightened(thresholds)


def check_scores(path: Path, mentions: MentionTable) -> None:
    """Whether thresholds can act on a file's predictions."""
    scores = mentions.score[~np.isnan(mentions.score)]
    if 0 < len(scores) < len(mentions):
        cause = f"{len(mentions) - len(scores):,} of its {len(mentions):,} mentions have no score"
        raise InputError.at(path, None, f"{cause}; give all of them one, or none")
    if len(scores) and not 0 <= scores.min() <= scores.max() <= 1:
        cause = f"its scores run from {scores.min():g} to {scores.max():g}"
        raise InputError.at(path, None, f"{cause}, and thresholds from 0 to 1; rescale them")
