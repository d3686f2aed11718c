"""Pinning an operating point, which is what brings its test figures out."""

from dataclasses import replace
from itertools import count

import streamlit as st

from hpner.figures import tables
from hpner.figures.layout import ALL_TYPES
from hpner.models.settings import Settings, applicable
from hpner.ui import state, widgets
from hpner.ui.corpus_view import MOST_PINS, CorpusView
from hpner.ui.selection import BETA_RANGE, Pin

_ABOUT_BETA = "Fβ weighs recall β times as much as precision, so under 1 favours precision."


def menu(view: CorpusView) -> None:
    is_full = len(view.pins) >= MOST_PINS
    with st.popover("Pin", width="stretch", key=f"pins_{len(view.pins)}"):  # a pin closes it
        st.caption(
            f"{MOST_PINS} pins is the limit. Remove one to pin another."
            if is_full
            else "A pin keeps a model at these settings, to compare, and shows its test figures."
        )
        with st.container(horizontal=True):
            for name in state.current().models or ():
                if st.button(f"Pin {widgets.literal(name)}", f"pin_{name}", disabled=is_full):
                    _add(view, name, state.current().settings)
        with widgets.row("bottom"):
            state.number("β", "beta", BETA_RANGE, step=0.1, width=150, help=_ABOUT_BETA)
            if st.button("Pin each at its best Fβ", disabled=is_full):
                _add_best(view)
    if state.current().pins != view.pins:
        st.rerun()


def table(view: CorpusView) -> None:
    if not view.pins:
        return
    type_ = state.current().type_in_view
    widgets.heading(f"Pinned points: {type_ or ALL_TYPES.lower()}")
    with widgets.waiting("The pins are reading every split"):
        outcomes = [outcome for split in view.splits for outcome in view.pinned(split)]
    by_split = [{o.split.name: o for o in outcomes if o.name == pin.name} for pin in view.pins]
    with widgets.table("pins", tables.pins(by_split, type_), view.palette):
        for pin in view.pins:
            label, icon = f"Remove pin {pin.number}", ":material/close:"
            st.button(label, on_click=_remove, args=(pin,), type="tertiary", icon=icon)


def _add_best(view: CorpusView) -> None:
    selection = state.current()
    types = view.types_in_view(selection)
    for outcome in view.live(selection):
        best = outcome.curve(selection.type_in_view).at_best_f(selection.beta)
        if best:
            thresholds = {**outcome.settings.thresholds, **dict.fromkeys(types, best.threshold)}
            _add(view, outcome.name, replace(outcome.settings, thresholds=thresholds))


def _add(view: CorpusView, model: str, settings: Settings) -> None:
    pins = state.current().pins
    settings = applicable(settings, view.taggers[model].abilities)
    if any((pin.model, pin.settings) == (model, settings) for pin in pins):
        st.toast("That point is already pinned.")
    elif len(pins) >= MOST_PINS:
        st.toast(f"{MOST_PINS} pins is the limit.")
    else:
        number = next(n for n in count(1) if all(pin.number != n for pin in pins))
        state.change(pins=(*pins, Pin(number, model, settings)))


def _remove(pin: Pin) -> None:
    state.change(pins=tuple(other for other in state.current().pins if other != pin))
