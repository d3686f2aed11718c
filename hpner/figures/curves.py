"""The precision-recall chart."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hpner.evaluation.measures.clusters import wilson
from hpner.evaluation.measures.counts import Counts, count, percent
from hpner.evaluation.outcome import Outcome
from hpner.figures.layout import ALL_TYPES, Figure, axis, figure, literal, marked_line
from hpner.figures.palette import GREY, Palette

_FIGURES = "precision %{y:.2f}%<br>recall %{x:.2f}%"
_MOST_POINTS, _BAND_POINTS = 1_000, 80


def precision_recall(
    outcomes: Sequence[Outcome],
    type_: str | None,
    wanted: float,
    palette: Palette,
    *,
    neutral: Sequence[Outcome] = (),
    pins: Sequence[Outcome] = (),
    by_o_bias: Mapping[str, Mapping[float, Counts]] | None = None,
) -> Figure:
    """A curve and a marked point for each outcome, and the point alone for each pin.

    `neutral` is the same models at neutral settings. They hold the axes still under a drag, and
    show faintly once the costs have moved a curve away.
    """
    is_moved = {o.name: o.settings.moves_decoding for o in outcomes}
    moved = [outcome for outcome in neutral if is_moved[outcome.name]]
    traces = [_line(outcome, type_, palette, is_neutral=True) for outcome in moved]
    traces += [_line(outcome, type_, palette) for outcome in outcomes]
    traces += [_o_bias_line(name, counts, palette) for name, counts in (by_o_bias or {}).items()]
    traces += [_point(outcome, type_, palette) for outcome in (*outcomes, *pins)]
    traces += [_band(outcome, type_, palette) for outcome in outcomes]

    ends = [count(outcome.decoded.findings.of_type(type_)) for outcome in neutral or outcomes]
    points = [count(outcome.findings.of_type(type_)) for outcome in (*outcomes, *pins)]
    recalls, precisions = _ranges(ends, points, wanted)
    level = {"xref": "paper", "x0": 0, "x1": 1, "y0": 100 * wanted, "y1": 100 * wanted}
    label = {"text": f"{100 * wanted:.4g}% wanted", "textposition": "end", "yanchor": "bottom"}
    line = {"color": GREY, "width": 1, "dash": "dash"}
    return figure(
        f"Precision and recall: {type_ or ALL_TYPES.lower()}",
        traces,
        xaxis=axis("Recall (%)", range=recalls, fixedrange=False),
        yaxis=axis("Precision (%)", range=precisions, fixedrange=False),
        shapes=[{"type": "line", **level, "line": line, "label": label | {"font": {"size": 11}}}],
        uirevision=f"{type_} {outcomes[0].split.digest}",  # a zoom outlasts a drag
    )


def _line(
    outcome: Outcome, type_: str | None, palette: Palette, *, is_neutral: bool = False
) -> dict[str, Any]:
    curve = outcome.curve(type_).corners()
    step = 1 + len(curve.recall) // _MOST_POINTS
    return {
        "type": "scatter",
        "mode": "lines",
        "name": literal(outcome.name) + (", at neutral costs and no bias" if is_neutral else ""),
        "opacity": 0.3 if is_neutral else 1,
        "x": (100 * curve.recall[::-step]).round(2).tolist(),
        "y": (100 * curve.precision[::-step]).round(2).tolist(),
        "customdata": curve.threshold[::-step].tolist(),
        "line": {"color": palette.of_model(outcome.name), "width": 2},
        "hovertemplate": f"threshold %{{customdata}}<br>{_FIGURES}",
    }


def _band(outcome: Outcome, type_: str | None, palette: Palette) -> dict[str, Any]:
    """The 95% interval of precision at each threshold, as one outline."""
    curve = outcome.curve(type_)
    chosen = np.unique(
        np.linspace(0, len(curve.kept) - 1, _BAND_POINTS * bool(len(curve.kept)), dtype=int)
    )
    recall = curve.recall[chosen]
    low, high = wilson(curve.precision[chosen], curve.effective[chosen])
    return {
        "type": "scatter",
        "mode": "lines",
        "fill": "toself",
        "x": (100 * np.concatenate([recall, recall[::-1]])).round(2).tolist(),
        "y": (100 * np.concatenate([high, low[::-1]])).round(2).tolist(),
        "line": {"width": 0},
        "fillcolor": palette.of_model(outcome.name),
        "opacity": 0.1,
        "hoverinfo": "skip",
    }


def _o_bias_line(name: str, by_bias: Mapping[float, Counts], palette: Palette) -> dict[str, Any]:
    recalls, precisions = (
        [percent(getattr(counts, key)) for counts in by_bias.values()]
        for key in ("recall", "precision")
    )
    hover = f"O bias %{{customdata}}<br>{_FIGURES}"
    line = marked_line(name, recalls, precisions, palette, hover)
    return line | {"customdata": list(by_bias), "line": line["line"] | {"dash": "dot"}}


def _point(outcome: Outcome, type_: str | None, palette: Palette) -> dict[str, Any]:
    counts = count(outcome.findings.of_type(type_))
    return {
        "type": "scatter",
        "mode": "markers",
        "name": literal(outcome.name),
        "x": [percent(counts.recall)],
        "y": [percent(counts.precision)],
        "marker": {
            "color": palette.of_model(outcome.name),
            "symbol": palette.marker(outcome.name),
            "size": 13,
            "line": {"color": "white", "width": 1.5},
        },
        "cliponaxis": False,
        "hovertemplate": _FIGURES,
    }


def _ranges(
    ends: list[Counts], points: list[Counts], wanted: float
) -> tuple[list[float], list[float]]:
    """The corner where high precision lives, grown in steps so as to hold every marked point."""
    drawn = [(c.recall, c.precision) for c in points if c.precision is not None]
    recalls = [0.4, *((c.recall or 0) - 0.4 for c in ends), *(r or 0 for r, _ in drawn)]
    precisions = [wanted, *(c.precision for c in ends if c.precision), *(p for _, p in drawn)]
    left = max(0, 20 * math.floor(100 * min(recalls) / 20))
    bottom = max(0, 5 * math.floor((100 * min(precisions) - 1) / 5))
    return [left, 100], [bottom, 100 + (100 - bottom) / 40]
