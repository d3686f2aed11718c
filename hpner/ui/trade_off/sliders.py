"""Sliders that report while the pointer is down, as `st.slider` does not."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from hpner.decoding.costs import MISSED_COST_RANGE, OTHER_COST_RANGE, TARGET_COST_RANGE, Costs
from hpner.models.settings import O_BIAS_RANGE, THRESHOLD_RANGE
from hpner.system.errors import in_words
from hpner.ui import components, state
from hpner.ui.corpus_view import CorpusView
from hpner.ui.selection import PRECISION_RANGE, Selection
from hpner.ui.server import Frame, Moves, encoded

_KEY = "sliders"
_COST_FIELDS = ("cost", "other_cost", "missed_cost")
# The name of the number box beside each slider, their limits, a key's step and the pointer's.
_BOXES = {
    "precision": ("Exact percentage", PRECISION_RANGE, 0.1, 0.5),
    "threshold": ("Lowest score kept", THRESHOLD_RANGE, 0.001, 0.005),
    "cost": ("Exact target cost", TARGET_COST_RANGE, 0.05, 0.1),
    "other_cost": ("Exact other cost", OTHER_COST_RANGE, 0.05, 0.05),
    "missed_cost": ("Exact missed cost", MISSED_COST_RANGE, 0.05, 0.1),
    "o_bias": ("Exact bias", O_BIAS_RANGE, 0.05, 0.1),
}
_HELP = {
    "precision": "Moves the dashed line. The table gives each model's most recall at or above it.",
    "threshold": "Mentions that score under this are dropped.",
    "cost": "The paper's ℓ_tgt. Higher makes a model warier of this type. One model has learnt "
    "all costs, so that it can follow a drag.",
    "other_cost": "The paper's ℓ_other. Lower makes a missed mention cheaper.",
    "missed_cost": "Higher buys recall of this type with precision.",
    "o_bias": "Added to each token's score for being outside any mention. It acts on every type.",
}


@dataclass(frozen=True)
class Slider:
    """A slider as `sliders.js` draws it. Its steps are in decades if it is logarithmic."""

    field: str
    label: str
    box: str
    help: str
    value: float
    limits: tuple[float, float]
    step: float
    pointer_step: float
    logarithmic: bool = False
    percent: bool = False
    disabled: bool = False
    note: str = ""


def show(view: CorpusView, channel: str, frame: Frame) -> None:
    """Draw the sliders, and pass on the charts' frame."""
    selection = state.current()
    data = {"sliders": sliders(view, selection), "answers": _report().get("id")}
    data |= {"channel": channel, "frame": frame}

    def apply() -> None:
        state.keep(moved(view, state.current(), _report().get("moves", {})))

    # As bytes, which streamlit neither searches for tables nor encodes again.
    components.mount("sliders", _KEY, encoded(data), uses=["frames"], on_report_change=apply)


def moved(view: CorpusView, selection: Selection, moves: Moves) -> Selection:
    """Give the selection after some moves of the sliders."""
    values = {field: float(moves[field]) for field in _BOXES if field in moves}
    if "threshold" in values:
        types = view.types_in_view(selection)
        thresholds = {**selection.thresholds, **dict.fromkeys(types, values.pop("threshold"))}
        selection = replace(selection, thresholds={t: v for t, v in thresholds.items() if v})
    if values.keys() & set(_COST_FIELDS):
        in_view = _costs_in_view(selection)
        costs = (values.pop(*pair) for pair in zip(_COST_FIELDS, in_view.values, strict=True))
        selection = selection.with_costs(Costs(in_view.target, *costs))
    if "precision" in values:
        selection = replace(selection, precision=values["precision"], is_precision_chosen=True)
    return replace(selection, o_bias=values.get("o_bias", selection.o_bias), page=1)


def need_decoding(moves: Moves) -> bool:
    return any(field in moves for field in (*_COST_FIELDS, "o_bias"))


def sliders(view: CorpusView, selection: Selection) -> list[Slider]:
    return [
        _slider("precision", "Precision wanted (%)", selection.precision, percent=True),
        _threshold_slider(view, selection),
        *_cost_sliders(view, selection),
        _o_bias_slider(view, selection),
    ]


def _report() -> dict[str, Any]:
    """Give the script's latest report. There is none once the user has left the page."""
    return (st.session_state.get(_KEY) or {}).get("report") or {}


def _slider(field: str, label: str, value: float, **look: Any) -> Slider:
    box, limits, step, pointer_step = _BOXES[field]
    return Slider(field, label, box, _HELP[field], value, limits, step, pointer_step, **look)


def _threshold_slider(view: CorpusView, selection: Selection) -> Slider:
    in_view = {selection.thresholds.get(type_, 0.0) for type_ in view.types_in_view(selection)}
    is_uniform = not selection.type and len(in_view) <= 1
    others = [f"{t} {v:g}" for t, v in selection.thresholds.items() if t != selection.type and v]
    unscored = [n for n in selection.models or () if not view.taggers[n].abilities.has_scores]
    notes = [f"Also in force: {', '.join(others)}."] if others and not is_uniform else []
    if unscored:
        notes.append(f"No scores, and so one point: {', '.join(unscored)}.")
    label = f"Threshold for {selection.type or 'all types'}"
    return _slider("threshold", label, min(in_view, default=0.0), note=" ".join(notes))


def _cost_sliders(view: CorpusView, selection: Selection) -> list[Slider]:
    costs = _costs_in_view(selection)
    target = selection.type or "mention"
    is_off, note = _about_costs(view, selection)
    slider = partial(_slider, disabled=is_off)
    return [
        slider("cost", f"Cost of a false {target}", costs.false_target),
        slider("other_cost", "Cost of other errors", costs.other, logarithmic=True),
        slider("missed_cost", f"Extra cost of a missed {target}", costs.missed, note=note),
    ]


def _o_bias_slider(view: CorpusView, selection: Selection) -> Slider:
    names = selection.models or ()
    fixed = [name for name in names if not view.taggers[name].abilities.takes_o_bias]
    note = f"It does not move models with fixed mentions: {', '.join(fixed)}." if fixed else ""
    label = "O bias (against mentions)"
    return _slider("o_bias", label, selection.o_bias, disabled=len(fixed) == len(names), note=note)


def _costs_in_view(selection: Selection) -> Costs:
    held = selection.costs
    return held if held and held.target == selection.type else Costs(selection.type or "")


def _about_costs(view: CorpusView, selection: Selection) -> tuple[bool, str]:
    """Say whether costs move no model at all, and give a note on those that they do not move."""
    notes = []
    if selection.costs and selection.costs.target != selection.type:
        target = selection.costs.target
        notes.append(f"The costs set for {target} are in force, until you move another type's.")
    if not selection.type:
        return True, " ".join([*notes, "Costs need one target type. Choose a type above."])
    unmoved: dict[str, list[str]] = {}
    for name in selection.models or ():
        tagger = view.taggers[name]
        if tagger.why_no_costs or selection.type not in tagger.types:
            why = tagger.why_no_costs or f"it does not tag {selection.type}"
            unmoved.setdefault(why, []).append(name)
    for why, (first, *alike) in unmoved.items():
        notes.append(f"Costs do not move {first}: {why}.")
        if alike:
            notes.append(f"The same goes for {in_words(alike)}.")
    return sum(map(len, unmoved.values())) == len(selection.models or ()), " ".join(notes)
