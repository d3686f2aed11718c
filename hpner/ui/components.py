"""Mounting the scripts in `assets/`. They draw and report; all arithmetic stays in Python."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st


@cache
def asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def mount(
    name: str,
    key: str,
    data: dict[str, Any] | bytes | None,
    uses: Sequence[str] = (),
    **callbacks: Callable[[], None],
) -> Any:
    """Run the script `assets/NAME.js` on some data, and give what it has reported.

    It can call what the scripts that it `uses` declare.
    """
    script = "\n".join(asset(f"{each}.js") for each in (*uses, name))
    # Declaring is cheap, and lasts only as long as one streamlit runtime.
    renderer: Callable[..., Any] = st.components.v2.component(
        f"hpner_{name}", js=script, isolate_styles=False
    )
    return renderer(key=key, data=data, **callbacks)


def load_plotly() -> None:
    """Have `charts.js` start loading Plotly's script."""
    mount("charts", "address_of_plotly", None)
