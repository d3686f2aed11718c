"""The structure regularization paper's Figure 2, and the effects of pieces in it."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from hpner.figures.layout import LOG_SCALE, Figure, Trace, axis, figure, marked_line
from hpner.figures.palette import Palette
from hpner.figures.tables import MODEL, Estimate, frame
from hpner.papers.storage.results import Curves, Row

FAMILIES = {"CRFs": ("sgd", "lbfgs"), "Perceptrons": ("averaged", "plain")}
_NAMES = {
    "sgd": "CRF, SGD",
    "lbfgs": "CRF, L-BFGS",
    "averaged": "Averaged perceptron",
    "plain": "Plain perceptron",
}
_POINTS_IN_VIEW = 10
_F1_VERDICTS = {"above": "better", "below": "worse", "around": "unclear"}
_TIME_VERDICTS = {"above": "slower", "below": "faster", "around": "unclear"}


def methods(family: str) -> list[str]:
    """Name a family's trainers, with and without pieces. L-BFGS is never run on pieces."""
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


def on_accuracy(shown: Mapping[str, Curves]) -> tuple[str, str]:
    """Say whether pieces were more accurate, and give the counts behind that."""
    found = Counter(_on_f1(row) for results in shown.values() for row in results.effects)
    outcome = _outcome(found["better"], found["worse"], found.total())
    return (
        f"The claim that training on random pieces of sentences is more accurate {outcome}.",
        f"Of {found.total()} comparisons, with and without rich edges, pieces raise F1 in "
        f"{found['better'] or 'none'} and lower it in {found['worse'] or 'none'}.",
    )


def on_speed(shown: Mapping[str, Curves]) -> tuple[str, str]:
    """Say whether pieces were faster, and give the counts behind that."""
    found = Counter(_on_time(row) for results in shown.values() for row in results.effects)
    outcome = _outcome(found["faster"], found["slower"], found.total())
    return (
        f"The claim that it is faster {outcome}.",
        f"Pieces reach a like F1 sooner in {found['faster'] or 'none'}, and later in "
        f"{found['slower'] or 'none'}. Only gaps beyond chance count.",
    )


def figure_2(
    shown: Mapping[str, Curves], family: str, rich_edges: bool, palette: Palette
) -> list[Figure]:
    """Chart each corpus's test F1, in a row by pass and then in a row by seconds."""
    # L-BFGS takes five times as many passes, which would squeeze the rest into a corner.
    scale = LOG_SCALE if family == "CRFs" else {"rangemode": "tozero"}
    figures = []
    for by in ("pass", "seconds"):
        for corpus, results in shown.items():
            of_family = (row for row in results.curves if row["trainer"] in FAMILIES[family])
            rows = [row for row in of_family if row["rich_edges"] == rich_edges]
            best = max(f1 for row in rows for f1 in row["f1"])
            lowest = min(row["f1"][-1] for row in rows)
            in_view = [min(best - _POINTS_IN_VIEW, lowest - 1), best + 0.5]
            yaxis = axis("F1 on test (%)", range=in_view, fixedrange=False)
            traces = [_trace(row, by, palette) for row in rows]
            figures.append(
                figure(corpus, traces, xaxis=axis(by.capitalize(), **scale), yaxis=yaxis)
            )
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
    """Give what pieces change for each trainer, in F1 and in time."""
    rows = []
    for corpus, results in shown.items():
        uncut = (row for row in results.curves if not row["piece_length"])
        uncut_f1 = {(row["trainer"], row["rich_edges"]): row["f1"][-1] for row in uncut}
        for row in results.effects:
            figures = {
                "F1 with whole sentences": uncut_f1[row["trainer"], row["rich_edges"]],
                "Gain from pieces": _estimate(row["gain"], is_difference=True),
                "Verdict on F1": _on_f1(row),
                "Time a pass, ×": _estimate(row["pass_time"]),
                "Time to that F1, ×": _estimate(row["time_to_f1"]),
                "Verdict on time": _on_time(row),
            }
            rows.append(_method(corpus, row) | figures)
    return frame(rows)


def _outcome(agreeing: int, disagreeing: int, total: int) -> str:
    """Judge a claim by how many comparisons agree with it, and disagree, by more than chance."""
    if disagreeing > agreeing:
        return "did not hold"
    if not agreeing:
        return "was not confirmed"
    return "held" if agreeing > total / 2 and not disagreeing else "held only in part"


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


def _trace(row: Row, by: str, palette: Palette) -> Trace:
    x = row["seconds"] if by == "seconds" else list(range(1, len(row["f1"]) + 1))
    length = row["piece_length"]
    hover = f"{by} %{{x}}<br>F1 %{{y:.2f}}%" + (f"<br>pieces of {length:g}" if length else "")
    trace = marked_line(_name(row["trainer"], bool(length)), x, row["f1"], palette, hover)
    return trace | {"marker": trace["marker"] | {"size": 4}}


def _estimate(effect: Sequence[float], *, is_difference: bool = False) -> Estimate:
    mean, low, high = effect
    return Estimate(mean, low, high, is_difference=is_difference, decimals=2)


def _on_f1(effect: Row) -> str:
    return _F1_VERDICTS[_estimate(effect["gain"]).side_of(0)]


def _on_time(effect: Row) -> str:
    return _TIME_VERDICTS[_estimate(effect["time_to_f1"]).side_of(1)]
