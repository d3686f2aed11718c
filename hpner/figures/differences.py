"""Tables of the differences between models, and of whether each could be chance."""

from itertools import combinations

import pandas as pd

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures.counts import percent
from hpner.evaluation.measures.intervals import Draws, Interval, interval
from hpner.figures.tables import MODEL, Estimate, Row, frame
from hpner.models.point import FEWEST_DOCUMENTS

REAL, CHANCE, TOO_FEW = "real", "could be chance", "too few documents to say"


def at_the_precision(comparison: Comparison) -> pd.DataFrame:
    """Give each pair's gap in recall at the precision wanted."""
    rows = []
    drawn = comparison.drawn_recalls
    for ahead, behind in combinations(comparison.recalls, 2):
        names = {MODEL: ahead, "Recall": percent(comparison.recalls[ahead]), "Against": behind}
        if behind in drawn:
            rows.append(names | _cells(comparison, drawn[ahead] - drawn[behind]))
        elif ahead in drawn:
            rows.append(names | _no_cells("the second does not reach it"))
    return frame(rows)


def as_set(comparison: Comparison) -> pd.DataFrame:
    """Give each pair's gaps in precision and in recall, at their own settings."""
    drawn = {outcome.name: comparison.drawn_as_set(outcome) for outcome in comparison.ranked}
    rows = []
    for ahead, behind in combinations(drawn, 2):
        for ratio in drawn[ahead]:
            names = {MODEL: ahead, "Against": behind, "In": ratio.lower()}
            rows.append(names | _cells(comparison, drawn[ahead][ratio] - drawn[behind][ratio]))
    return frame(rows)


def by_slice(comparison: Comparison) -> pd.DataFrame:
    """Count, for each slice, the gold mentions that only one of the best two finds."""
    only = (f"Only {outcome.name}" for outcome in (comparison.ahead, comparison.behind))
    rows = [[*group, round(group.lead, 2)] for group in comparison.groups]
    columns = ["Sliced by", "Slice", "Gold", *only, "Lead in recall"]
    return frame(rows, columns)


def judged(comparison: Comparison, gap: Interval) -> str:
    """Say whether a gap could be chance."""
    if comparison.split.document[-1] + 1 < FEWEST_DOCUMENTS:
        return TOO_FEW
    if not (gap.low or gap.high):
        return "the same"
    return REAL if gap.excludes_zero else CHANCE


def _cells(comparison: Comparison, draws: Draws) -> Row:
    gap = interval(100 * draws)
    if not gap:
        return _no_cells("undefined")
    lead = Estimate(
        *(round(end, 2) for end in (gap.estimate, gap.low, gap.high)), is_difference=True
    )
    return {"Lead": lead, "The difference": judged(comparison, gap)}


def _no_cells(why: str) -> Row:
    return {"Lead": None, "The difference": why}
