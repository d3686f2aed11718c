"""Charts that are redrawn in place, as `st.plotly_chart` is not, and whose bars can be clicked."""

from collections.abc import Sequence
from typing import Any

from hpner.figures.layout import Figure
from hpner.ui import components, state
from hpner.ui.selection import ALL


def show(key: str, figures: Sequence[Figure], legend: str, **showing: Any) -> None:
    """`key` also names the grid in pages.css. `showing` is how Sentences must be set to agree."""
    data = {"grid": key, "figures": figures, "legend": legend}
    _mount(f"charts_{key}_{len(figures)}", data, showing)


def follow(key: str, channel: str) -> None:
    """Charts whose figures, legend and table come from the sliders, on this channel."""
    _mount(f"charts_{key}", {"grid": key, "channel": channel}, {"matched": False})


def _mount(key: str, data: dict[str, Any], showing: dict[str, Any]) -> None:
    result = components.mount("charts", key, data, on_bar_change=lambda: None)
    if bar := result.get("bar"):
        state.search(
            type=bar["type"] or ALL,
            kind=bar["kind"],
            length=bar.get("length"),
            gold_type=bar.get("gold_type"),
            only=bar["only"],
            hidden=tuple(name for name in state.current().hidden if name != bar["only"]),
            **showing,
        )
