"""Charts that are redrawn in place, as `st.plotly_chart` is not, and whose bars can be clicked."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from hpner.figures.layout import Figure
from hpner.ui import components, state
from hpner.ui.selection import ALL


def show(key: str, figures: Sequence[Figure], legend: str, **showing: Any) -> None:
    """`key` also names the grid in pages.css. `showing` is how Sentences must be set to agree."""
    data = {"grid": key, "figures": figures, "legend": legend}
    result = components.mount(
        "charts", f"charts_{key}_{len(figures)}", data, on_bar_change=lambda: None
    )
    if bar := result.get("bar"):
        state.change(
            type=bar["type"] or ALL,
            kind=bar["kind"],
            length=bar.get("length"),
            gold_type=bar.get("gold_type"),
            only=bar["only"],
            hidden=tuple(name for name in state.current().hidden if name != bar["only"]),
            words="",
            disagree=False,
            **showing,
        )
        st.switch_page("pages/sentences.py")
