"""Line charts: precision against recall, the reliability of scores, and dev F1 in training."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hpner.evaluation.measures.calibration import Calibration, reliability
from hpner.evaluation.measures.counts import Counts, count, percent
from hpner.evaluation.measures.curves import Curve
from hpner.evaluation.measures.error_clusters import wilson
from hpner.evaluation.outcome import Outcome
from hpner.figures import layout
from hpner.figures.layout import ALL_TYPES, Figure, Trace, axis, figure, literal, marked_line
from hpner.figures.palette import Palette
from hpner.networks.storage.card import EpochResult

_HOVER = "precision %{y:.2f}%<br>recall %{x:.2f}%"
_MOST_POINTS, _BAND_POINTS = 1_000, 80
_CURVES_KEPT = 16  # a move of a threshold draws the same curves again
_WIDEST_SPREAD = 10  # beyond it, a feature model would be a sliver beside a neural one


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
    """Chart a curve and a marked point for each outcome, and the point alone for each pin.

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
    label = {"text": f"{100 * wanted:.4g}% wanted", "textposition": "start", "yanchor": "top"}
    line = {"type": "line", **level, "line": layout.DASHED}
    return figure(
        f"Precision and recall: {type_ or ALL_TYPES.lower()}",
        traces,
        xaxis=axis("Recall (%)", range=recalls, fixedrange=False),
        yaxis=axis("Precision (%)", range=precisions, fixedrange=False),
        shapes=[line | {"label": label | {"font": {"size": 11}}}],
        uirevision=f"{type_} {outcomes[0].split.digest}",  # a zoom outlasts a drag
    )


def reliability_diagrams(
    outcomes: Sequence[Outcome], calibrations: Mapping[str, Calibration], palette: Palette
) -> list[Figure]:
    """Chart how often each score is right, over all types, before and after any calibration."""

    def diagram(title: str, claim: str, traces: list[Trace]) -> Figure:
        diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 100, "y1": 100, "line": layout.DASHED}
        axes = {"xaxis": axis(claim, range=[0, 102]), "yaxis": axis("Right (%)", range=[0, 104])}
        return figure(title, traces, shapes=[diagonal], **axes)

    traces = [_reliability_line(outcome, None, palette) for outcome in outcomes]
    figures = [diagram("Reliability of the scores", "Score × 100", traces)]
    if calibrations:
        fitted = [outcome for outcome in outcomes if outcome.name in calibrations]
        traces = [_reliability_line(o, calibrations[o.name], palette) for o in fitted]
        figures.append(diagram("After calibration on dev", "Chance claimed (%)", traces))
    return figures


def dev_f1(histories: Mapping[str, Sequence[EpochResult]], palette: Palette) -> list[Figure]:
    """Chart each training run's dev F1, by epoch and by seconds."""
    figures = []
    for by, tick_format in (("epoch", "d"), ("seconds", "~g")):
        hover = f"{by} %{{x}}<br>dev F1 %{{y:.2f}}%"
        traces = []
        for name, history in histories.items():
            times = [getattr(entry, by) for entry in history]
            f1s = [percent(entry.dev_f1) for entry in history]
            traces.append(marked_line(name, times, f1s, palette, hover))
        xaxis = axis(by.capitalize(), rangemode="tozero", tickformat=tick_format, nticks=6)
        ends = [max(trace["x"]) for trace in traces]
        if by == "epoch" and max(ends) < xaxis["nticks"]:
            xaxis["dtick"] = 1  # or the ticks between epochs would repeat their numbers
        if max(ends) > _WIDEST_SPREAD * min(ends):
            xaxis = axis(by.capitalize(), **layout.LOG_SCALE)
        figures.append(figure(f"Dev F1 by {by}", traces, xaxis=xaxis, yaxis=axis("F1 (%)")))
    return figures


def _line(outcome: Outcome, type_: str | None, palette: Palette, is_neutral: bool = False) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": literal(outcome.name) + (", at neutral costs and no bias" if is_neutral else ""),
        "opacity": 0.3 if is_neutral else 1,
        **_points_of_line(outcome.curve(type_)),
        "line": {"color": palette.of_model(outcome.name), "width": 2},
        "hovertemplate": f"threshold %{{customdata}}<br>{_HOVER}",
    }


@lru_cache(_CURVES_KEPT)
def _points_of_line(whole: Curve) -> Trace:
    curve = whole.corners()
    step = 1 + len(curve.recall) // _MOST_POINTS
    return {
        "x": _percents(curve.recall[::-step]),
        "y": _percents(curve.precision[::-step]),
        "customdata": curve.threshold[::-step].tolist(),
    }


def _band(outcome: Outcome, type_: str | None, palette: Palette) -> Trace:
    """Draw the 95% interval of precision at each threshold, as one outline."""
    return {
        "type": "scatter",
        "mode": "lines",
        "fill": "toself",
        **_points_of_band(outcome.curve(type_)),
        "line": {"width": 0},
        "fillcolor": palette.of_model(outcome.name),
        "opacity": 0.1,
        "hoverinfo": "skip",
    }


@lru_cache(_CURVES_KEPT)
def _points_of_band(curve: Curve) -> Trace:
    points = _BAND_POINTS if len(curve.kept) else 0
    chosen = np.unique(np.linspace(0, len(curve.kept) - 1, points, dtype=int))
    recall = curve.recall[chosen]
    low, high = wilson(curve.precision[chosen], curve.effective[chosen])
    return {
        "x": _percents(np.concatenate([recall, recall[::-1]])),
        "y": _percents(np.concatenate([high, low[::-1]])),
    }


def _o_bias_line(name: str, by_bias: Mapping[float, Counts], palette: Palette) -> Trace:
    recalls = [percent(counts.recall) for counts in by_bias.values()]
    precisions = [percent(counts.precision) for counts in by_bias.values()]
    trace = marked_line(name, recalls, precisions, palette, f"O bias %{{customdata}}<br>{_HOVER}")
    trace["line"]["dash"] = "dot"
    return trace | {"customdata": list(by_bias)}


def _reliability_line(outcome: Outcome, fit: Calibration | None, palette: Palette) -> Trace:
    claimed, observed, sizes = reliability(outcome.decoded.findings, fit)
    hover = "%{customdata} mentions<br>claimed %{x}%<br>right %{y}%"
    trace = marked_line(outcome.name, _percents(claimed, 1), _percents(observed, 1), palette, hover)
    return trace | {"customdata": sizes.tolist()}


def _point(outcome: Outcome, type_: str | None, palette: Palette) -> Trace:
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
        "hovertemplate": _HOVER,
    }


def _ranges(ends: list[Counts], points: list[Counts], wanted: float) -> tuple[list[float], ...]:
    """Give both axes' ranges: the corner of high precision, grown in steps to hold every point."""
    drawn = [point for point in points if point.precision is not None]
    recalls = [0.4, *((end.recall or 0) - 0.4 for end in ends), *(p.recall or 0 for p in drawn)]
    precisions = [wanted, *(end.precision for end in ends if end.precision)]
    precisions += [point.precision or 0 for point in drawn]
    left = max(0, 20 * math.floor(100 * min(recalls) / 20))
    bottom = max(0, 5 * math.floor((100 * min(precisions) - 1) / 5))
    return [left, 100], [bottom, 100 + (100 - bottom) / 40]


def _percents(shares: NDArray[np.float64], digits: int = 2) -> list[float]:
    return list((100 * shares).round(digits).tolist())
