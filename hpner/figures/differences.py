"""A contest in tables."""

from itertools import combinations
from typing import Any

import pandas as pd

from hpner.analysis.clusters import FEWEST_DOCUMENTS
from hpner.analysis.counts import percent
from hpner.analysis.intervals import Draws, Interval, interval
from hpner.figures.tables import MODEL, frame
from hpner.workflows.evaluation.contest import Contest

REAL, CHANCE, TOO_FEW = "real", "could be chance", "too few documents to say"


def at_the_precision(contest: Contest) -> pd.DataFrame:
    rows, drawn = [], contest.drawn_recalls
    for ahead, behind in combinations(contest.recalls, 2):
        names = {MODEL: ahead, "Recall": percent(contest.recalls[ahead]), "Against": behind}
        if behind in drawn:
            rows.append(names | _cells(contest, drawn[ahead] - drawn[behind]))
        elif ahead in drawn:
            rows.append(names | _no_cells("the second does not reach it"))
    return frame(rows)


def as_set(contest: Contest) -> pd.DataFrame:
    ratios = {outcome.name: contest.drawn_as_set(outcome) for outcome in contest.ranked}
    return frame(
        [
            {MODEL: ahead, "Against": behind, "In": name.lower()}
            | _cells(contest, ratios[ahead][name] - ratios[behind][name])
            for ahead, behind in combinations(ratios, 2)
            for name in ratios[ahead]
        ]
    )


def by_slice(contest: Contest) -> pd.DataFrame:
    only = (f"Only {outcome.name}" for outcome in (contest.ahead, contest.behind))
    rows = [[*group, round(group.lead, 2)] for group in contest.groups]
    columns = ["Sliced by", "Slice", "Gold", *only, "Lead in recall"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def judged(contest: Contest, gap: Interval) -> str:
    if contest.split.document[-1] + 1 < FEWEST_DOCUMENTS:
        return TOO_FEW
    if not (gap.low or gap.high):
        return "the same"
    return REAL if gap.excludes_zero else CHANCE


def _cells(contest: Contest, draws: Draws) -> dict[str, Any]:
    if not (gap := interval(100 * draws)):
        return _no_cells("undefined")
    return {
        "Lead": round(gap.estimate, 2),
        "95% interval": f"{gap.low:.1f} to {gap.high:.1f}",
        "The difference": judged(contest, gap),
    }


def _no_cells(why: str) -> dict[str, Any]:
    return {"Lead": None, "95% interval": "–", "The difference": why}
