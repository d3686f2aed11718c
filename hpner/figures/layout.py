"""What all charts share.

A figure is plotly's JSON as plain dicts: building `go.Figure` objects would take longer than a
decode. Text takes its colour from the page, so one figure suits both themes.
"""

import html
from collections.abc import Sequence
from typing import Any

from hpner.figures.palette import GREY, Palette

Figure = dict[str, Any]
Trace = dict[str, Any]
ALL_TYPES = "All types"
DASHED = {"color": GREY, "width": 1, "dash": "dash"}
LOG_SCALE = {"type": "log", "dtick": "D2", "minorloglabels": "complete"}
_GRID = "rgba(128, 128, 128, 0.2)"


def literal(text: str) -> str:
    """Escape a label, since Plotly reads some HTML in every one."""
    return html.escape(text, quote=False)


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    named = {"text": title, "standoff": 6, "font": {"size": 12}}
    more["showgrid"] = more.get("type") != "category"
    return {"title": named, "gridcolor": _GRID, "zeroline": False, "fixedrange": True, **more}


def figure(title: str, traces: list[Trace], **layout: Any) -> Figure:
    shared = {
        "title": {"text": literal(title), "x": 0, "y": 1, "pad": {"t": 6}, "font": {"size": 15}},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 48, "r": 12, "t": 32, "b": 48},
        "hovermode": "closest",
        "hoverlabel": {"namelength": -1},
        "showlegend": False,
    }
    return {"data": traces, "layout": shared | layout}


def marked_line(
    name: str, x: Sequence[float | None], y: Sequence[float | None], palette: Palette, hover: str
) -> Trace:
    """Draw a line with a marker at each point, in a model's colour."""
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": literal(name),
        "x": x,
        "y": y,
        "line": {"color": palette.of_model(name), "width": 1.5},
        "marker": {"symbol": palette.marker(name), "size": 7},
        "hovertemplate": hover,
    }
