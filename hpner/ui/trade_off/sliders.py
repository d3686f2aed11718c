"""Sliders that report while the pointer is down, as `st.slider` does not."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
import streamlit as st

from hpner.decoding import costs
from hpner.decoding.costs import Costs
from hpner.models import settings
from hpner.system.errors import in_words
from hpner.ui import components, state
from hpner.ui.corpus_view import CorpusView
from hpner.ui.selection import PRECISION_RANGE, Selection

_KEY = "sliders"
_COST_FIELDS = ("cost", "other_cost", "missed_cost")


@dataclass(frozen=True)
class Slider:
    """`box` names the number box beside it, and `step` is in decades if it is logarithmic."""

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


def show(view: CorpusView, chart_data: dict[str, Any], query: str) -> None:
    """Draw the sliders, and pass on the charts' data and the address. The next move may then go."""
    report = (st.session_state.get(_KEY) or {}).get("report") or {}
    data = {"sliders": sliders(view, state.current()), "answers": report.get("id")}
    # As bytes, which streamlit neither searches for tables nor encodes again.
    encoded = msgspec.json.encode(
        data | {"view": chart_data, "query": query}, enc_hook=np.generic.item
    )
    components.mount("sliders", _KEY, encoded, on_report_change=lambda: _apply(view))


def sliders(view: CorpusView, selection: Selection) -> list[Slider]:
    type_ = selection.type
    acting_on = view.types_in_view(selection)
    threshold = min((selection.thresholds.get(t, 0.0) for t in acting_on), default=0.0)
    others = [f"{t} {v:g}" for t, v in selection.thresholds.items() if t != type_ and v]
    is_uniform = not type_ and all(selection.thresholds.get(t, 0) == threshold for t in acting_on)
    abilities = {name: view.taggers[name].abilities for name in selection.models or ()}
    unscored = [name for name, model in abilities.items() if not model.has_scores]
    fixed = [name for name, model in abilities.items() if not model.can_tag]
    notes = [f"Also in force: {', '.join(others)}."] if others and not is_uniform else []
    if unscored:
        notes.append(f"No scores, and so one point: {', '.join(unscored)}.")
    no_costs, why = _without_costs(view, selection)
    in_view = _costs_in_view(selection)
    return [
        Slider(
            "precision",
            "Precision wanted (%)",
            "Exact percentage",
            "Moves the dashed line. The table gives each model's most recall at or above it.",
            selection.precision,
            PRECISION_RANGE,
            0.1,
        ),
        Slider(
            "threshold",
            f"Threshold for {type_ or 'all types'}",
            "Lowest score kept",
            "Mentions that score under this are dropped.",
            threshold,
            settings.THRESHOLD_RANGE,
            0.001,
            note=" ".join(notes),
        ),
        Slider(
            "cost",
            f"Cost of a false {type_ or 'mention'}",
            "Exact target cost",
            "The paper's ℓ_tgt. Higher makes a model warier of this type. One model has learnt "
            "all costs, so that it can follow a drag.",
            in_view.false_target,
            costs.TARGET_COST_RANGE,
            0.05,
            disabled=no_costs,
        ),
        Slider(
            "other_cost",
            "Cost of other errors",
            "Exact other cost",
            "The paper's ℓ_other. Lower makes a missed mention cheaper.",
            in_view.other,
            costs.OTHER_COST_RANGE,
            0.05,
            logarithmic=True,
            disabled=no_costs,
        ),
        Slider(
            "missed_cost",
            f"Extra cost of a missed {type_ or 'mention'}",
            "Exact missed cost",
            "Higher buys recall of this type with precision.",
            in_view.missed,
            costs.MISSED_COST_RANGE,
            0.05,
            disabled=no_costs,
            note=why,
        ),
        Slider(
            "o_bias",
            "O bias (against mentions)",
            "Exact bias",
            "Added to each token's score for being outside any mention. It acts on every type.",
            selection.o_bias,
            settings.O_BIAS_RANGE,
            0.05,
            disabled=len(fixed) == len(abilities),
            note=f"It does not move predictions: {', '.join(fixed)}." if fixed else "",
        ),
    ]


def _costs_in_view(selection: Selection) -> Costs:
    held = selection.costs
    return held if held and held.target == selection.type else Costs(selection.type or "")


def _without_costs(view: CorpusView, selection: Selection) -> tuple[bool, str]:
    """Whether costs move no model at all, and which they do and do not move."""
    notes, unmoved = [], dict[str, list[str]]()
    if (held := selection.costs) and held.target != selection.type:
        notes.append(
            f"The costs set for {held.target} are in force, until you move another type's."
        )
    if not selection.type:
        return True, " ".join([*notes, "Costs need one target type. Choose a type above."])
    for name in selection.models or ():
        model = view.taggers[name]
        if why := model.why_no_costs or (
            selection.type not in model.types and f"it does not tag {selection.type}"
        ):
            unmoved.setdefault(why, []).append(name)
    for why, (first, *alike) in unmoved.items():
        notes.append(f"Costs do not move {first}: {why}.")
        notes += [f"The same goes for {in_words(alike)}."] if alike else []
    return sum(map(len, unmoved.values())) == len(selection.models or ()), " ".join(notes)


def _apply(view: CorpusView) -> None:
    selection = state.current()
    moves = {k: float(v) for k, v in st.session_state[_KEY]["report"]["moves"].items()}
    if (threshold := moves.pop("threshold", None)) is not None:
        types = view.types_in_view(selection)
        thresholds = {**selection.thresholds, **dict.fromkeys(types, threshold)}
        state.change(thresholds={type_: value for type_, value in thresholds.items() if value})
    if moves.keys() & set(_COST_FIELDS):
        in_view = _costs_in_view(selection)
        values = (moves.pop(*pair) for pair in zip(_COST_FIELDS, in_view.values, strict=True))
        state.keep(state.current().with_costs(Costs(in_view.target, *values)))
    state.change(**moves)
