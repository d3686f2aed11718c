"""A comparison in tables."""

from itertools import combinations
from typing import Any

import pandas as pd

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures.counts import percent
from hpner.evaluation.measures.intervals import Draws, Interval, interval
from hpner.figures.tables import MODEL, frame
from hpner.models.point import FEWEST_DOCUMENTS

REAL, CHANCE, TOO_FEW = "real", "could be chance", "too few documents to say"


def at_the_precision(comparison: Comparison) -> pd.DataFrame:
    rows, drawn = [], comparison.drawn_recalls
    for ahead, behind in combinations(comparison.recalls, 2):
        names = {MODEL: ahead, "Recall": percent(comparison.recalls[ahead]), "Against": behind}
        if behind in drawn:
            rows.append(names | _cells(comparison, drawn[ahead] - drawn[behind]))
        elif ahead in drawn:
            rows.append(names | _no_cells("the second does not reach it"))
    return frame(rows)


def as_set(comparison: Comparison) -> pd.DataFrame:
    ratios = {outcome.name: comparison.drawn_as_set(outcome) for outcome in comparison.ranked}
    return frame(
        [
            {MODEL: ahead, "Against": behind, "In": name.lower()}
            | _cells(comparison, ratios[ahead][name] - ratios[behind][name])
            for ahead, behind in combinations(ratios, 2)
            for name in ratios[ahead]
        ]
    )


def by_slice(comparison: Comparison) -> pd.DataFrame:
    only = (f"Only {outcome.name}" for outcome in (comparison.ahead, comparison.behind))
    rows = [[*group, round(group.lead, 2)] for group in comparison.groups]
    columns = ["Sliced by", "Slice", "Gold", *only, "Lead in recall"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def judged(comparison: Comparison, gap: Interval) -> str:
    if comparison.split.document[-1] + 1 < FEWEST_DOCUMENTS:
        return TOO_FEW
    if not (gap.low or gap.high):
        return "the same"
    return REAL if gap.excludes_zero else CHANCE


def _cells(comparison: Comparison, draws: Draws) -> dict[str, Any]:
    if not (gap := interval(100 * draws)):
        return _no_cells("undefined")
    return {
        "Lead": round(gap.estimate, 2),
        "95% interval": f"{gap.low:.1f} to {gap.high:.1f}",
        "The difference": judged(comparison, gap),
    }


def _no_cells(why: str) -> dict[str, Any]:
    return {"Lead": None, "95% interval": "–", "The difference": why}
