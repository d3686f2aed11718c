"""Precision and recall at every threshold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.analysis.clusters import effective_sizes
from hpner.analysis.counts import TOLERANCE, count
from hpner.analysis.findings import Findings, Kind


class CurvePoint(NamedTuple):
    threshold: float
    precision: float
    recall: float


@dataclass(frozen=True, eq=False)
class Curve:
    """A point for each distinct score, strictest first. Empty where there is no gold.

    `kept` counts each point's mentions, and `effective` what they are worth, given their documents.
    """

    threshold: NDArray[np.float64]
    precision: NDArray[np.float64]
    recall: NDArray[np.float64]
    kept: NDArray[np.float64]
    effective: NDArray[np.float64]

    def at_precision(self, wanted: float) -> CurvePoint | None:
        """The most recall at `wanted` precision or more, with the fewest false mentions."""
        passing = np.flatnonzero(self.precision >= wanted - TOLERANCE)
        if not len(passing):
            return None
        return self.point(passing[self.recall[passing].argmax()])

    def at_best_f(self, beta: float = 1.0, least_precision: float = 0.0) -> CurvePoint | None:
        """The highest Fβ, in which recall counts β times as much as precision."""
        passing = np.flatnonzero(
            (self.precision >= least_precision - TOLERANCE) & (self.recall > 0)
        )
        if not len(passing):
            return None
        precision, recall = self.precision[passing], self.recall[passing]
        return self.point(passing[(precision * recall / (beta**2 * precision + recall)).argmax()])

    def point(self, index: int) -> CurvePoint:
        return CurvePoint(*(float(column[index]) for column in self._columns[:3]))

    def corners(self) -> "Curve":
        """Without the points inside a run of correct mentions, which a line hardly misses."""
        keep = np.ones(len(self.recall), dtype=bool)
        rises = np.diff(self.precision) >= 0
        keep[1:-1] = ~(rises[:-1] & rises[1:])
        return Curve(*(column[keep] for column in self._columns))

    @property
    def _columns(self) -> tuple[NDArray[np.float64], ...]:
        return self.threshold, self.precision, self.recall, self.kept, self.effective


def curve(findings: Findings, document: NDArray[np.int64] | None = None) -> Curve:
    """From the findings of all decoded mentions, before any threshold.

    `document` is each sentence's. Without it, mentions count as independent.
    """
    counts = count(findings)
    gold = counts.tp + counts.fn
    rows = np.flatnonzero(findings.is_predicted & (gold > 0))
    scores = np.nan_to_num(findings.score[rows])  # without scores, it is one point
    order = np.argsort(-scores, kind="stable")
    rows, scores = rows[order], scores[order]
    is_correct = findings.kind[rows] == Kind.CORRECT
    # No threshold can part equal scores.
    ends = np.flatnonzero(np.diff(scores, append=-np.inf) < 0)
    correct, kept = np.cumsum(is_correct)[ends], (ends + 1).astype(np.float64)
    effective = kept
    if document is not None:
        effective = effective_sizes(is_correct, document[findings.sentence[rows]])[ends]
    return Curve(scores[ends], correct / kept, correct / max(gold, 1), kept, effective)
