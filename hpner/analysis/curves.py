"""Precision and recall at every threshold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.analysis.counts import count
from hpner.analysis.findings import Findings, Kind


class CurvePoint(NamedTuple):
    threshold: float
    precision: float
    recall: float


@dataclass(frozen=True, eq=False)
class Curve:
    """A point for each distinct score, strictest first. Empty where there is no gold."""

    threshold: NDArray[np.float64]
    precision: NDArray[np.float64]
    recall: NDArray[np.float64]

    def at_precision(self, wanted: float) -> CurvePoint | None:
        """The most recall at `wanted` precision or more, with the fewest false mentions."""
        # The tolerance lets 97 of 100 pass a wanted 97 / 100 however either was rounded.
        passing = np.flatnonzero(self.precision >= wanted - 1e-12)
        if not len(passing):
            return None
        best = passing[self.recall[passing].argmax()]
        return CurvePoint(*(float(column[best]) for column in self._columns))

    def corners(self) -> "Curve":
        """Without the points inside a run of correct mentions, which a line hardly misses."""
        keep = np.ones(len(self.recall), dtype=bool)
        rises = np.diff(self.precision) >= 0
        keep[1:-1] = ~(rises[:-1] & rises[1:])
        return Curve(*(column[keep] for column in self._columns))

    @property
    def _columns(self) -> tuple[NDArray[np.float64], ...]:
        return self.threshold, self.precision, self.recall


def curve(findings: Findings) -> Curve:
    """From the findings of all decoded mentions, before any threshold."""
    counts = count(findings)
    gold = counts.tp + counts.fn
    is_predicted = (findings.kind <= Kind.SPURIOUS) & (gold > 0)
    order = np.argsort(-findings.score[is_predicted], kind="stable")
    scores = findings.score[is_predicted][order]
    correct = np.cumsum(findings.kind[is_predicted][order] == Kind.CORRECT)
    # No threshold can part equal scores.
    ends = np.flatnonzero(np.diff(scores, append=-np.inf) < 0)
    return Curve(scores[ends], correct[ends] / (ends + 1), correct[ends] / max(gold, 1))
