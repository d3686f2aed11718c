"""The fields of a form, each of which keeps its value in the address under its `name`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from hpner.ui import controls, state

Then = Callable[[], object] | None  # is called when the user changes the field


def text(label: str, name: str, default: str = "", then: Then = None, /, **look: Any) -> str:
    control = controls.Text(name, default)
    st.text_input(label, **look, **control.bound(then))
    return control.value.strip()


def choice(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: str | None = None,
    then: Then = None,
    **look: Any,
) -> str:
    """Ask for one of some options. `options` gives the words that stand for each."""
    control = controls.Choice(name, options, default)
    bound = control.bound(then)
    st.selectbox(label, control.options, format_func=options.__getitem__, **look, **bound)
    return control.value


def checkbox(label: str, name: str, **look: Any) -> bool:
    control = controls.Flag(name)
    st.checkbox(label, **look, **control.bound())
    return control.value


def number(label: str, name: str, limits: tuple[float, float], **look: Any) -> float | None:
    """Ask for a number. An empty box gives None."""
    control = controls.OptionalNumber(name, limits)

    def empty() -> None:
        control.set(None)

    state.number_box(label, name, control.value, limits, control.set, empty, **look)
    return control.value


def whole(label: str, name: str, limits: tuple[int, int], **look: Any) -> int | None:
    """Ask for a whole number. An empty box gives None."""
    typed = number(label, name, limits, **look)
    return None if typed is None else int(typed)


def clear(*prefixes: str) -> None:
    """Return the fields whose names begin so to their defaults."""
    selection = state.current()
    kept = {name: v for name, v in selection.controls.items() if not name.startswith(prefixes)}
    state.keep(replace(selection, controls=kept))
