"""The controls that say what to promise: the precisions, the confidence, and of which names."""

from collections.abc import Mapping, Sequence

import streamlit as st

from hpner.evaluation.promises import tuning
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE
from hpner.models.point import Point, Subject
from hpner.models.tagger import Tagger
from hpner.ui import controls, state, widgets
from hpner.ui.selection import PRECISION_RANGE

LEAST_PRECISION = PRECISION_RANGE[0] / 100
_CONFIDENCE = controls.Percent("confidence", 100 * DEFAULT_CONFIDENCE, (50.0, 99.9))
_BY_TYPE = controls.PercentByType("type_precision", PRECISION_RANGE)
_NEW_NAMES = controls.Flag("new_names")
_ABOUT_CONFIDENCE = "How sure it must be that the precision holds. Being surer keeps less recall."
_ABOUT_NEW_NAMES = "They are harder. Choose this if your text is mostly about other names."


def chosen(tagger: Tagger, types: Sequence[str]) -> tuning.Aim:
    """Give what the controls ask for. A type's own precision is dropped when its box goes."""
    with_boxes = types if len(types) > 1 else ()
    _BY_TYPE.set({type_: value for type_, value in _BY_TYPE.value.items() if type_ in with_boxes})
    precisions = {}
    for type_ in types:
        percent = _BY_TYPE.value.get(type_, state.current().precision)
        precisions[type_] = min(_as_share(percent), tuning.PRECISION_RANGE[1])
    on: Subject = "new-names" if _NEW_NAMES.value and _knows_names(tagger) else "mentions"
    return tuning.Aim(precisions, _as_share(_CONFIDENCE.value), on)


def left_at_default(types: Sequence[str]) -> list[str]:
    """List the types for which the user has chosen no precision."""
    if state.current().is_precision_chosen:
        return []
    return [type_ for type_ in types if type_ not in _BY_TYPE.value]


def ask_for(point: Point, type_: str, precision: float) -> None:
    """Set the precision wanted for one of a point's types."""
    if len(point.promises) == 1:
        state.change(precision=_as_percent(precision))
    else:
        _BY_TYPE.set_one(type_, _as_percent(precision))


def precision_box(types: Sequence[str], lowered: Mapping[str, float]) -> None:
    """Show the precision in force. Of several types, it is that of those with none of their own."""
    percent = state.current().precision
    if len(types) == 1 and lowered:
        percent = _as_percent(lowered[types[0]])

    def apply(typed: float) -> None:
        state.change(precision=typed)

    state.percent_box("Precision (%)", "precision", percent, PRECISION_RANGE, apply, step=0.5)


def confidence_box() -> None:
    _CONFIDENCE.box("Confidence (%)", step=1.0, help=_ABOUT_CONFIDENCE)


def further_controls(tagger: Tagger, types: Sequence[str], lowered: Mapping[str, float]) -> None:
    """Show a box for each of several types, and the choice of new names if the model allows it."""
    with widgets.row("bottom"):
        if len(types) > 1:
            for type_ in types:
                _box_of_type(type_, lowered.get(type_))
        if _knows_names(tagger):
            label = "Promise it for names that training never held"
            st.checkbox(label, help=_ABOUT_NEW_NAMES, **_NEW_NAMES.bound())


def _box_of_type(type_: str, lowered: float | None) -> None:
    state.percent_box(
        f"Precision on {widgets.literal(type_)} (%)",
        f"{_BY_TYPE.name}_{type_}",
        _as_percent(lowered) if lowered else _BY_TYPE.value.get(type_),
        PRECISION_RANGE,
        lambda percent: _BY_TYPE.set_one(type_, percent),
        on_empty=lambda: _BY_TYPE.set_one(type_, None),
        placeholder=f"{state.current().precision:g}",
        step=0.5,
        width=170,
    )


def _knows_names(tagger: Tagger) -> bool:
    return tagger.model.training_names is not None


def _as_share(percent: float) -> float:
    return round(percent / 100, 6)


def _as_percent(share: float) -> float:
    return round(100 * share, 4)
