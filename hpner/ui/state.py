"""The selection of this browser tab.

It is read from the address when the tab opens and on Back or Forward, and else written to it.
"""

import time
from collections.abc import Callable, Container
from dataclasses import replace
from typing import Any, NoReturn

import streamlit as st

from hpner.ui import components, presses, widgets
from hpner.ui.selection import RETURN, Selection, from_query, to_query

_KEY, _LAST_RETURN = "selection", "last_return"


def current() -> Selection:
    """Give this tab's selection."""
    if _KEY not in st.session_state:
        read_address()
    selection: Selection = st.session_state[_KEY]
    return selection


def read_address() -> None:
    """Take the selection from the address, if the tab is new or has just returned to it.

    `address.js` gives each return a new mark. Streamlit goes on sending that query with later
    runs, when it is out of date.
    """
    mark = st.query_params.get(RETURN)
    is_return = mark is not None and mark != st.session_state.get(_LAST_RETURN)
    if _KEY in st.session_state and not is_return:
        return
    selection, faults = from_query({key: st.query_params.get_all(key) for key in st.query_params})
    st.session_state.update({_KEY: selection, _LAST_RETURN: mark})
    for fault in faults:
        widgets.warning(fault)


def write_address(moment: str) -> None:
    """Write the selection to the address. `moment` tells apart the writes of one run."""
    answers = st.session_state.get(_LAST_RETURN)
    data = {"query": to_query(current()), "answers": answers, "order": time.monotonic()}
    components.mount("address", f"address_{moment}", data)


def keep(selection: Selection) -> None:
    st.session_state[_KEY] = selection


def change(**changes: Any) -> None:
    """Change some fields. Any change but a turn of the page returns Sentences to its first page."""
    changes.setdefault("page", 1)
    if changes.keys() & {"models", "hidden", "matched"}:  # a later choice stands
        changes = {"was_hidden": None, "was_matched": None} | changes
    if "precision" in changes:
        changes.setdefault("is_precision_chosen", True)
    selection = current().without_export() if changes.keys() & {"models", "type"} else current()
    keep(replace(selection, **changes))


def forget_export() -> None:
    keep(current().without_export())


def search(**filters: Any) -> NoReturn:
    """Open Sentences with these filters, and none of the earlier ones."""
    change(**{"length": None, "gold_type": None, "words": "", "disagree": False} | filters)
    st.switch_page("pages/sentences.py")


def search_narrowed(**filters: Any) -> NoReturn:
    """Open Sentences on fewer models or other thresholds, until `widen` is called."""
    search(**filters, was_hidden=current().hidden, was_matched=current().matched)


def widen() -> None:
    """Bring back the models and thresholds that `search_narrowed` set aside."""
    now = current()
    if now.was_hidden is not None:
        change(hidden=now.was_hidden, matched=bool(now.was_matched))


def forget_missing(corpora: Container[str], models: Container[str]) -> None:
    """Drop what has just been removed, so that no page warns of it."""
    now = current()
    kept = tuple(name for name in now.models or () if name in models)
    pins = tuple(pin for pin in now.pins if pin.model in models)
    if now.corpus in corpora:
        keep(replace(now, models=kept or None, pins=pins))
    else:
        keep(Selection(precision=now.precision, controls=now.controls))


def bound(
    field: str, apply: Callable[[Any], None] | None = None, value: Any = ...
) -> dict[str, Any]:
    """Give the arguments that make a widget show a field of the selection, and change it."""
    key = _widget_key(field)
    st.session_state[key] = getattr(current(), field) if value is ... else value

    def on_change() -> None:
        if key != _widget_key(field):  # streamlit calls back for a replaced widget too
            return
        chosen = st.session_state[key]
        if apply:
            apply(chosen)
        else:
            change(**{field: chosen})

    return {"key": key, "on_change": on_change}


def replace_widget(field: str) -> None:
    """Give a field a new widget, since a click that is on its way carries the old one's value."""
    st.session_state[f"edition_{field}"] = _edition(field) + 1


def _widget_key(field: str) -> str:
    return f"widget_{field}_{_edition(field)}"


def _edition(field: str) -> int:
    return int(st.session_state.get(f"edition_{field}", 0))


def number(label: str, field: str, limits: tuple[float, float], **look: Any) -> None:
    """Show a box for a field of the selection. Emptying it changes nothing."""
    box = percent_box if field == "precision" else number_box
    value = getattr(current(), field)
    box(label, field, value, limits, lambda typed: change(**{field: typed}), **look)


def number_box(
    label: str,
    name: str,
    value: float | None,
    limits: tuple[float, float],
    apply: Callable[[Any], None],
    on_empty: Callable[[], None] | None = None,
    **look: Any,
) -> None:
    """Show a number in a box, and pass one that is typed to `apply`."""

    def on_typed(typed: float | None) -> None:
        if typed is not None:
            apply(typed)
        elif on_empty:
            on_empty()

    low, high = limits
    if isinstance(low, float):
        look["format"] = "%g"
    st.number_input(label, low, high, None, **look, **bound(name, on_typed, value))


def percent_box(
    label: str,
    name: str,
    value: float | None,
    limits: tuple[float, float],
    apply: Callable[[float], None],
    on_empty: Callable[[], None] | None = None,
    **look: Any,
) -> None:
    """Show a percentage in a box, where a typed share of 1, such as 0.95, means 95."""
    low, high = limits

    def on_typed(typed: float) -> None:
        percent = round(100 * typed, 10) if typed <= 1 else typed
        if low <= percent <= high:
            apply(percent)
        else:
            presses.refuse(f"{typed:g} was not used. Give a percentage from {low:g} to {high:g}.")

    number_box(label, name, value, (0.0, high), on_typed, on_empty, **look)
