"""Charts that are redrawn in place, as `st.plotly_chart` is not, and whose bars can be clicked."""

from collections.abc import Sequence
from typing import Any

from hpner.figures.layout import Figure
from hpner.ui import components, state
from hpner.ui.selection import ALL


def show(key: str, figures: Sequence[Figure], legend: str) -> None:
    """Draw some figures in a grid. `key` is also the grid's classes in pages.css."""
    _mount(f"charts_{key}_{len(figures)}", {"grid": key, "figures": figures, "legend": legend})


def follow(key: str, channel: str) -> None:
    """Draw the figures, legend and table that the sliders send on a channel."""
    _mount(f"charts_{key}", {"grid": key, "channel": channel}, matched=False)


def _mount(key: str, data: dict[str, Any], **showing: Any) -> None:
    """Mount the charts. `showing` is how Sentences must be set to agree with a clicked bar."""
    bar = components.mount("charts", key, data, on_bar_change=lambda: None).get("bar")
    if bar:
        state.search(
            type=bar["type"] or ALL,
            kind=bar["kind"],
            length=bar.get("length"),
            gold_type=bar.get("gold_type"),
            only=bar["only"],
            hidden=tuple(name for name in state.current().hidden if name != bar["only"]),
            **showing,
        )
