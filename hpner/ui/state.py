"""The selection of this browser tab. It is read from the address once, and then written to it."""

from collections.abc import Callable, Container
from dataclasses import replace
from typing import Any, NoReturn

import streamlit as st

from hpner.ui import components, widgets
from hpner.ui.selection import Selection, from_query, to_query

_KEY = "selection"


def current() -> Selection:
    """Give this tab's selection. The first call reads it from the address."""
    if _KEY not in st.session_state:
        query = {name: st.query_params.get_all(name) for name in st.query_params}
        st.session_state[_KEY], faults = from_query(query)
        for fault in faults:
            widgets.warning(fault)
    selection: Selection = st.session_state[_KEY]
    return selection


def keep(selection: Selection) -> None:
    st.session_state[_KEY] = selection


def change(**changes: Any) -> None:
    """Change some fields. Any change but a turn of the page returns Sentences to its first page."""
    changes.setdefault("page", 1)
    selection = current().without_export() if changes.keys() & {"models", "type"} else current()
    keep(replace(selection, **changes))


def forget_export() -> None:
    keep(current().without_export())


def search(**filters: Any) -> NoReturn:
    """Open Sentences with these filters, and none of the earlier ones."""
    change(**{"length": None, "gold_type": None, "words": "", "disagree": False} | filters)
    st.switch_page("pages/sentences.py")


def forget_missing(corpora: Container[str], models: Container[str]) -> None:
    """Drop what has just been removed, so that no page warns of it."""
    now = current()
    kept = tuple(name for name in now.models or () if name in models)
    pins = tuple(pin for pin in now.pins if pin.model in models)
    keep(replace(now, models=kept or None, pins=pins) if now.corpus in corpora else Selection())


def bound(
    field: str, apply: Callable[[Any], None] | None = None, value: Any = ...
) -> dict[str, Any]:
    """Give the arguments that make a widget show a field of the selection, and change it."""
    key = f"widget_{field}"
    st.session_state[key] = getattr(current(), field) if value is ... else value

    def on_change() -> None:
        chosen = st.session_state[key]
        if apply:
            apply(chosen)
        else:
            change(**{field: chosen})

    return {"key": key, "on_change": on_change}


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
            st.toast(f"{typed:g} was not used. Give a percentage from {low:g} to {high:g}.")

    number_box(label, name, value, (0.0, high), on_typed, on_empty, **look)


def write_address(page: str) -> None:
    """Write the selection to the address. `st.query_params` would add to the browser's history."""
    components.mount("address", f"address_{page}", {"query": to_query(current())})
