"""The structure regularization paper's Figure 2, and the effects of pieces in it."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from hpner.figures.layout import Figure, axis, figure, marked_line
from hpner.figures.palette import Palette
from hpner.figures.tables import MODEL, frame
from hpner.papers.results import Curves, Row

FAMILIES = {"CRFs": ("sgd", "lbfgs"), "Perceptrons": ("averaged", "plain")}
_NAMES = {
    "sgd": "CRF, SGD",
    "lbfgs": "CRF, L-BFGS",
    "averaged": "Averaged perceptron",
    "plain": "Plain perceptron",
}
_POINTS_IN_VIEW = 10


def methods(family: str) -> list[str]:
    cuts = ((trainer, is_cut) for trainer in FAMILIES[family] for is_cut in (False, True))
    return [_name(trainer, is_cut) for trainer, is_cut in cuts if not is_cut or trainer != "lbfgs"]


def setup(name: str, results: Curves) -> str:
    facts = results.setup
    parts = [
        f"{name}: {facts['features']:,} features from the templates {facts['templates']},",
        f"L2 {facts['l2']:g}, and the mean of {facts['seeds']} runs on {facts['hardware']}.",
    ]
    if facts["note"]:
        parts.append(f"{facts['note']}.")
    if facts["holds_dev_out"]:
        parts.append("Dev is held out of its training documents.")
    return " ".join(parts)


def finding(shown: Mapping[str, Curves]) -> str:
    effects = [row for results in shown.values() for row in results.effects]
    f1 = Counter(_verdict(row["gain"], 0, "better", "worse") for row in effects)
    time = Counter(_verdict(row["time_to_f1"], 1, "slower", "faster") for row in effects)
    return (
        f"Of {len(effects)} comparisons here, with and without rich edges, pieces raise F1 in "
        f"{f1['better'] or 'none'} and lower it in {f1['worse'] or 'none'}. They reach a like F1 "
        f"sooner in {time['faster'] or 'none'}, and later in {time['slower'] or 'none'}."
    )


def figure_2(
    shown: Mapping[str, Curves], family: str, rich_edges: bool, palette: Palette
) -> list[Figure]:
    """A row by pass, and then a row by seconds, with a chart for each corpus."""
    figures = []
    for by in ("pass", "seconds"):
        for corpus, results in shown.items():
            rows = [
                row
                for row in results.curves
                if row["trainer"] in FAMILIES[family] and row["rich_edges"] == rich_edges
            ]
            best = max(f1 for row in rows for f1 in row["f1"])
            lowest = min(row["f1"][-1] for row in rows)
            in_view = [min(best - _POINTS_IN_VIEW, lowest - 1), best + 0.5]
            # L-BFGS takes five times as many passes, which would squeeze the rest into a corner.
            scale = (
                {"type": "log", "dtick": "D2", "minorloglabels": "complete"}
                if family == "CRFs"
                else {"rangemode": "tozero"}
            )
            layout = {
                "xaxis": axis(by.capitalize(), **scale),
                "yaxis": axis("F1 on test (%)", range=in_view, fixedrange=False),
            }
            figures.append(figure(corpus, [_trace(row, by, palette) for row in rows], **layout))
    return figures


def points(shown: Mapping[str, Curves]) -> pd.DataFrame:
    return frame(
        [
            _method(corpus, row) | {"Pass": number, "Seconds": seconds, "F1 on test": f1}
            for corpus, results in shown.items()
            for row in results.curves
            for number, (seconds, f1) in enumerate(zip(row["seconds"], row["f1"], strict=True), 1)
        ]
    )


def effects(shown: Mapping[str, Curves]) -> pd.DataFrame:
    rows = []
    for corpus, results in shown.items():
        wholes = {
            (r["trainer"], r["rich_edges"]): r for r in results.curves if not r["piece_length"]
        }
        for row in results.effects:
            figures = {
                "F1 with whole sentences": wholes[row["trainer"], row["rich_edges"]]["f1"][-1],
                "Gain from pieces": _interval(row["gain"], "+.2f"),
                "Verdict on F1": _verdict(row["gain"], 0, "better", "worse"),
                "Time a pass, ×": _interval(row["pass_time"], ".2f"),
                "Time to that F1, ×": _interval(row["time_to_f1"], ".2f"),
                "Verdict on time": _verdict(row["time_to_f1"], 1, "slower", "faster"),
            }
            rows.append(_method(corpus, row) | figures)
    return frame(rows)


def _name(trainer: str, is_cut: bool) -> str:
    return f"{_NAMES[trainer]} with pieces" if is_cut else _NAMES[trainer]


def _method(corpus: str, row: Row) -> Row:
    length = row["piece_length"]
    return {
        "Corpus": corpus,
        MODEL: _NAMES[row["trainer"]],
        "Rich edges": "yes" if row["rich_edges"] else "no",
        "Piece length": f"{length:g}" if length else "whole",
    }


def _trace(row: Row, by: str, palette: Palette) -> Row:
    x = row["seconds"] if by == "seconds" else list(range(1, len(row["f1"]) + 1))
    length = row["piece_length"]
    hover = f"{by} %{{x}}<br>F1 %{{y:.2f}}%" + (f"<br>pieces of {length:g}" if length else "")
    trace = marked_line(_name(row["trainer"], bool(length)), x, row["f1"], palette, hover)
    return trace | {"marker": trace["marker"] | {"size": 4}}


def _interval(effect: Sequence[float], form: str) -> str:
    mean, low, high = (format(value, form).replace("-", "−") for value in effect)
    return f"{mean} ({low} to {high})"


def _verdict(effect: Sequence[float], neutral: float, above: str, below: str) -> str:
    _, low, high = effect
    return above if low > neutral else below if high < neutral else "unclear"
