"""Dev F1 as training goes."""

from collections.abc import Mapping, Sequence

from hpner.evaluation.measures.counts import percent
from hpner.figures.layout import Figure, axis, figure, marked_line
from hpner.figures.palette import Palette
from hpner.networks.storage.card import Pass

_WIDEST_SPREAD = 10  # beyond it, a feature model would be a sliver beside a neural one


def dev_f1(histories: Mapping[str, Sequence[Pass]], palette: Palette) -> list[Figure]:
    """By pass, and by seconds."""
    figures = []
    for by, label, field in (("pass", "Pass", "epoch"), ("seconds", "Seconds", "seconds")):
        traces = [
            marked_line(
                name,
                [getattr(entry, field) for entry in history],
                [percent(entry.dev_f1) for entry in history],
                palette,
                f"{by} %{{x}}<br>dev F1 %{{y:.2f}}%",
            )
            for name, history in histories.items()
        ]
        xaxis = axis(label, rangemode="tozero", tickformat="d" if by == "pass" else "~g", nticks=6)
        ends = [max(getattr(entry, field) for entry in history) for history in histories.values()]
        if max(ends) > _WIDEST_SPREAD * min(ends):
            xaxis = axis(label, type="log", dtick="D2", minorloglabels="complete")
        figures.append(figure(f"Dev F1 by {by}", traces, xaxis=xaxis, yaxis=axis("F1 (%)")))
    return figures
