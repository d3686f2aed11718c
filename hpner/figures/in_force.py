"""The settings behind a comparison's figures, in words."""

from collections.abc import Iterable, Mapping, Sequence

from hpner.decoding.costs import Costs
from hpner.evaluation.comparison import Comparison
from hpner.evaluation.outcome import Outcome
from hpner.models.settings import UNREACHED, Settings
from hpner.system.errors import in_words


def from_sliders(sliders: Settings, models: Sequence[Outcome], *, with_thresholds: bool) -> str:
    """Name the settings of Trade-off's sliders, and the models that each moves, if it moves any."""
    said = []
    if sliders.costs:
        moved = [model.name for model in models if model.settings.costs == sliders.costs]
        said += _acting_on(_costs(sliders.costs), moved)
    if sliders.o_bias:
        moved = [model.name for model in models if model.settings.o_bias == sliders.o_bias]
        said += _acting_on(_o_bias(sliders.o_bias), moved)
    for type_, threshold in sliders.thresholds.items():
        moved = [model.name for model in models if model.thresholds.get(type_) == threshold]
        if with_thresholds:
            said += _acting_on(_thresholds({type_: threshold}), moved)
    return f"Set on Trade-off and in force here: {'; '.join(said)}." if said else ""


def for_a_report(shown: Iterable[Outcome], comparison: Comparison | None) -> list[str]:
    """State each model's settings in the charts, and those in the verdict where they differ."""
    in_charts = {outcome.name: _all_settings(outcome) for outcome in shown}
    lines = [f"The charts show {name} with {said}." for name, said in in_charts.items()]
    for outcome in (comparison.ahead, comparison.behind) if comparison else ():
        said = _all_settings(outcome)
        if said != in_charts[outcome.name]:
            lines.append(f"The verdict counts the mentions of {outcome.name} with {said}.")
    return lines


def _acting_on(setting: str, names: list[str]) -> list[str]:
    return [f"{setting} ({', '.join(names)})"] if names else []


def _all_settings(outcome: Outcome) -> str:
    left_out = [type_ for type_, value in outcome.thresholds.items() if value == UNREACHED]
    cutting = {type_: value for type_, value in outcome.thresholds.items() if 0 < value < UNREACHED}
    said = [_thresholds(cutting) if cutting else "no threshold"]
    if left_out:
        said.append(f"{in_words(left_out)} left out")
    if outcome.settings.costs:
        said.append(_costs(outcome.settings.costs))
    if outcome.settings.o_bias:
        said.append(_o_bias(outcome.settings.o_bias))
    return "; ".join(said)


def _thresholds(thresholds: Mapping[str, float]) -> str:
    listed = [f"{threshold:.15g} for {type_}" for type_, threshold in thresholds.items()]
    return f"a threshold of {in_words(listed)}"


def _costs(costs: Costs) -> str:
    listed = [f"{costs.false_target:g} for a false {costs.target}"]
    if costs.other != 1:
        listed.append(f"{costs.other:g} for other errors")
    if costs.missed:
        listed.append(f"{costs.missed:g} more for a missed {costs.target}")
    return f"a cost of {in_words(listed)}"


def _o_bias(o_bias: float) -> str:
    return f"an O bias of {o_bias:g}"
