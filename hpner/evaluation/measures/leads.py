"""Why one model finds more than another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.evaluation.measures.findings import FALSE_NEGATIVES, Findings, Kind


class Lead(NamedTuple):
    """Gold mentions: all of them, and those that just one of two models finds."""

    gold: Findings
    only_ahead: Findings
    only_behind: Findings


class Losses(NamedTuple):
    """What a model made of some gold mentions that it does not keep."""

    under_threshold: int
    wrong_span_or_type: int
    unnoticed: int


def lead(ahead: Findings, behind: Findings) -> Lead:
    ours, theirs = (rows.of_kinds((Kind.CORRECT,)) for rows in (ahead, behind))
    gold = ahead.of_kinds((Kind.CORRECT, *FALSE_NEGATIVES))
    return Lead(gold, ours.where(~_among(ours, theirs)), theirs.where(~_among(theirs, ours)))


def losses(lost: Findings, decoded: Findings) -> Losses:
    """`decoded` is the model's findings before any threshold."""
    kinds = (Kind.CORRECT, Kind.OVERLAPPED, Kind.MISSED)
    return Losses(*(int(_among(lost, decoded.of_kinds((kind,))).sum()) for kind in kinds))


def _among(rows: Findings, others: Findings) -> NDArray[np.bool_]:
    known = set(others.mention_keys())
    return np.array([key in known for key in rows.mention_keys()], dtype=bool)
