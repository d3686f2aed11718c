"""Bar charts with one series a model. Each bar carries the search that finds its sentences."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from hpner.evaluation.measures import counts, search
from hpner.evaluation.measures.counts import percent
from hpner.evaluation.measures.findings import FALSE_NEGATIVES
from hpner.evaluation.outcome import Outcome, false_kinds
from hpner.figures.layout import Figure, Trace, axis, figure, literal
from hpner.figures.palette import GREY, Palette

_MOST_CONFUSIONS = 8
_HYPHENATED = {"overlapped": "over-<br>lapped", "invented": "in-<br>vented"}
_RIGHT_AXES = {"xaxis": "x2", "yaxis": "y2"}
_IN_THE_MIDDLE = {"showarrow": False, "xref": "paper", "yref": "paper", "font": {"color": GREY}}


def recall_by_length(outcomes: Sequence[Outcome], type_: str | None, palette: Palette) -> Figure:
    traces, ticks = [], []
    for outcome in outcomes:
        lengths = counts.recall_by_length(outcome.findings.of_type(type_))
        ticks = [f"{row.label}<br>({row.gold:,})" for row in lengths]
        links = [{"type": type_, "kind": search.NOT_FOUND, "length": row.label} for row in lengths]
        recalls = [percent(row.recall) for row in lengths]
        traces.append(_bars(outcome, ticks, recalls, links, palette, "%{y:.2f}% found"))
    xaxis = axis(
        "Tokens (gold mentions)", type="category", tickangle=0, range=[-0.5, len(ticks) - 0.5]
    )
    margin = {"l": 48, "r": 12, "t": 32, "b": 60}
    yaxis = axis("Recall (%)", range=[0, 100], dtick=25)
    return figure("Recall by length", traces, xaxis=xaxis, yaxis=yaxis, margin=margin)


def error_kinds(outcomes: Sequence[Outcome], type_: str | None, palette: Palette) -> Figure:
    """Chart false and unfound mentions on a scale each, since a threshold makes one dominate."""
    traces = []
    for outcome in outcomes:
        by_kind = counts.error_kinds(outcome.findings.of_type(type_))
        for kinds, axes in ((false_kinds(outcomes), {}), (FALSE_NEGATIVES, _RIGHT_AXES)):
            ticks = [_wrapped(kind.label) for kind in kinds]
            links = [{"type": type_, "kind": kind.label} for kind in kinds]
            heights = [by_kind[kind] for kind in kinds]
            trace = _bars(outcome, ticks, heights, links, palette, "%{y:,}: %{hovertext}")
            traces.append(trace | {"hovertext": [kind.meaning for kind in kinds]} | axes)
    ticked = {"type": "category", "tickangle": 0, "tickfont": {"size": 11}}
    return figure(
        "Errors by kind",
        traces,
        xaxis=axis("False mentions", domain=[0, 0.64], **ticked),
        xaxis2=axis("Gold not found", domain=[0.72, 1], anchor="y2", **ticked),
        yaxis=_count_axis("Mentions", traces[::2]),
        yaxis2=_count_axis("", traces[1::2]) | {"anchor": "x2"},
        margin={"l": 48, "r": 12, "t": 32, "b": 74},
    )


def confusions(outcomes: Sequence[Outcome], type_: str | None, palette: Palette) -> Figure:
    """Chart the commonest pairs of confused types that have `type_` on either side."""
    by_model = [counts.confusions(outcome.findings) for outcome in outcomes]
    ranked = counts.commonest_pairs(by_model, type_)
    pairs = ranked[:_MOST_CONFUSIONS]
    ticks = [f"{literal(gold)}<br>as {literal(given)}" for gold, given in pairs]
    links = [{"type": given, "kind": search.CONFUSED, "gold_type": gold} for gold, given in pairs]
    traces = [
        _bars(outcome, ticks, [found[pair] for pair in pairs], links, palette, "%{y:,}")
        for outcome, found in zip(outcomes, by_model, strict=True)
    ]
    title = "Confused types"
    if pairs != ranked:
        title += f": the top {len(pairs)} of {len(ranked)}"
    xaxis = axis("Gold type, as predicted", type="category", automargin=True, visible=bool(pairs))
    yaxis = _count_axis("Mentions", traces) | {"visible": bool(pairs)}
    annotations = [] if pairs else [{"text": "None", **_IN_THE_MIDDLE}]
    return figure(title, traces, xaxis=xaxis, yaxis=yaxis, annotations=annotations)


def _bars(
    outcome: Outcome,
    ticks: list[str],
    values: Sequence[float | None],
    links: Sequence[dict[str, Any]],
    palette: Palette,
    hover: str,
) -> Trace:
    """Draw one model's bars. `links` are the filters with which a click on each opens Sentences."""
    return {
        "type": "bar",
        "name": literal(outcome.name),
        "x": ticks,
        "y": values,
        "customdata": [{"only": outcome.name, **link} for link in links],
        "marker": {"color": palette.of_model(outcome.name)},
        "hovertemplate": f"{hover}<br>Click for the failing sentences",
    }


def _count_axis(title: str, traces: list[Trace]) -> dict[str, Any]:
    """Make an axis for counts, whose top is a round number with a whole half."""
    tallest = max((value for trace in traces for value in trace["y"]), default=0)
    tops = (step * 10**power for power in count() for step in (4, 6, 10, 20))
    top = next(top for top in tops if top >= tallest)
    return axis(title, range=[0, top], tickvals=[0, top // 2, top], tickformat=",d")


def _wrapped(label: str) -> str:
    short = label.removeprefix("span ").replace("wrong type and span", "type and span")
    return _HYPHENATED.get(short) or short.replace(" ", "<br>", 1)
