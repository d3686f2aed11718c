"""Pinning an operating point, which is what brings its test figures out."""

from itertools import count

import streamlit as st

from hpner.figures import tables
from hpner.figures.layout import ALL_TYPES
from hpner.models.settings import Settings
from hpner.ui import show, state
from hpner.ui.bench import MOST_PINS, Bench
from hpner.ui.selection import Pin
from hpner.workflows.points import applicable


def buttons(bench: Bench) -> bool:
    """Whether a point was pinned just now."""
    is_full = len(bench.pins) >= MOST_PINS
    with st.container(horizontal=True, gap="xsmall"):
        pressed = [
            name
            for name in state.current().models or ()
            if st.button(f"Pin {show.literal(name)}", f"pin_{name}", disabled=is_full)
        ]
    if is_full:
        st.caption(f"{MOST_PINS} pins is the limit. Remove one to pin another.")
    return any(add(bench, name, state.current().settings) for name in pressed)


def table(bench: Bench) -> None:
    if not bench.pins:
        return
    type_ = state.current().type or None
    st.subheader(show.literal(f"Pinned points: {type_ or ALL_TYPES.lower()}"), anchor=False)
    with st.spinner("Tagging every split"):
        outcomes = [outcome for split in bench.splits for outcome in bench.pinned(split)]
    by_split = [{o.split.name: o for o in outcomes if o.name == pin.name} for pin in bench.pins]
    with show.table("pins", tables.pins(by_split, type_), bench.palette):
        for pin in bench.pins:
            label, icon = f"Remove pin {pin.number}", ":material/close:"
            st.button(label, on_click=_remove, args=(pin,), type="tertiary", icon=icon)


def add(bench: Bench, model: str, settings: Settings) -> bool:
    selection = state.current()
    settings = applicable(settings, bench.models[model].abilities)
    if any((pin.model, pin.settings) == (model, settings) for pin in selection.pins):
        st.toast("That point is already pinned.")
        return False
    if len(selection.pins) >= MOST_PINS:
        st.toast(f"{MOST_PINS} pins is the limit.")
        return False
    number = next(n for n in count(1) if all(pin.number != n for pin in selection.pins))
    state.change(pins=(*selection.pins, Pin(number, model, settings)))
    return True


def _remove(pin: Pin) -> None:
    state.change(pins=tuple(other for other in state.current().pins if other != pin))
