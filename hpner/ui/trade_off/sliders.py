"""Sliders that report while the pointer is down, as `st.slider` does not."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
import numpy as np
import streamlit as st

from hpner.decoding.costs import MISSED_COST_RANGE, OTHER_COST_RANGE, TARGET_COST_RANGE, Costs
from hpner.models.settings import O_BIAS_RANGE, THRESHOLD_RANGE
from hpner.system.errors import in_words
from hpner.ui import components, state
from hpner.ui.corpus_view import CorpusView
from hpner.ui.selection import PRECISION_RANGE, Selection, to_query

_KEY = "sliders"
_COST_FIELDS = ("cost", "other_cost", "missed_cost")
_BOXES = {  # the name of the number box beside each slider, their limits, and their step
    "precision": ("Exact percentage", PRECISION_RANGE, 0.1),
    "threshold": ("Lowest score kept", THRESHOLD_RANGE, 0.001),
    "cost": ("Exact target cost", TARGET_COST_RANGE, 0.05),
    "other_cost": ("Exact other cost", OTHER_COST_RANGE, 0.05),
    "missed_cost": ("Exact missed cost", MISSED_COST_RANGE, 0.05),
    "o_bias": ("Exact bias", O_BIAS_RANGE, 0.05),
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
    """A slider as `sliders.js` draws it. `step` is in decades if it is logarithmic."""

    field: str
    label: str
    box: str
    help: str
    value: float
    limits: tuple[float, float]
    step: float
    logarithmic: bool = False
    disabled: bool = False
    note: str = ""


def show(view: CorpusView, chart_data: dict[str, Any]) -> None:
    """Draw the sliders, and pass on the charts' data and the address. The next move may then go."""
    selection = state.current()
    report = (st.session_state.get(_KEY) or {}).get("report") or {}
    data = {"sliders": sliders(view, selection), "answers": report.get("id")}
    data |= {"view": chart_data, "query": to_query(selection)}
    # As bytes, which streamlit neither searches for tables nor encodes again.
    encoded = msgspec.json.encode(data, enc_hook=np.generic.item)
    components.mount("sliders", _KEY, encoded, on_report_change=lambda: _apply(view))


def sliders(view: CorpusView, selection: Selection) -> list[Slider]:
    return [
        _slider("precision", "Precision wanted (%)", selection.precision),
        _threshold_slider(view, selection),
        *_cost_sliders(view, selection),
        _o_bias_slider(view, selection),
    ]


def _slider(field: str, label: str, value: float, **look: Any) -> Slider:
    box, limits, step = _BOXES[field]
    return Slider(field, label, box, _HELP[field], value, limits, step, **look)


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


def _apply(view: CorpusView) -> None:
    """Put the moves that the sliders report into the selection."""
    selection = state.current()
    moves = {field: float(to) for field, to in st.session_state[_KEY]["report"]["moves"].items()}
    if "threshold" in moves:
        types = view.types_in_view(selection)
        thresholds = {**selection.thresholds, **dict.fromkeys(types, moves.pop("threshold"))}
        state.change(thresholds={type_: value for type_, value in thresholds.items() if value})
    if moves.keys() & set(_COST_FIELDS):
        in_view = _costs_in_view(selection)
        values = (moves.pop(*pair) for pair in zip(_COST_FIELDS, in_view.values, strict=True))
        state.keep(state.current().with_costs(Costs(in_view.target, *values)))
    state.change(**moves)
