"""Precision and recall at every threshold."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.error_clusters import effective_sizes
from hpner.evaluation.measures.findings import Findings
from hpner.evaluation.measures.selection import best_reaching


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
        """Find the most recall at `wanted` precision or more, with the fewest false mentions."""
        best = best_reaching(wanted, self.precision, self.recall)
        return None if best is None else self.point(best)

    def at_best_f(self, beta: float = 1.0, least_precision: float = 0.0) -> CurvePoint | None:
        """Find the highest Fβ, in which recall counts β times as much as precision."""
        precision = np.where(self.recall > 0, self.precision, np.nan)  # or Fβ would be 0 / 0
        merit = precision * self.recall / (beta**2 * precision + self.recall)
        best = best_reaching(least_precision, precision, merit)
        return None if best is None else self.point(best)

    def point(self, index: int) -> CurvePoint:
        threshold = float(self.threshold[index])
        return CurvePoint(threshold, float(self.precision[index]), float(self.recall[index]))

    def corners(self) -> "Curve":
        """Drop the points inside a run of correct mentions, which a line hardly misses."""
        keep = np.ones(len(self.recall), dtype=bool)
        rises = np.diff(self.precision) >= 0
        keep[1:-1] = ~(rises[:-1] & rises[1:])
        return Curve(*(getattr(self, column.name)[keep] for column in fields(self)))


def curve(findings: Findings, document: NDArray[np.int64] | None = None) -> Curve:
    """Draw the curve from the findings of all decoded mentions, before any threshold.

    `document` is each sentence's. Without it, mentions count as independent.
    """
    counts = count(findings)
    gold = counts.tp + counts.fn
    if not gold:
        return Curve(*np.empty((len(fields(Curve)), 0)))
    ranking = findings.ranked()
    ends = ranking.ends
    correct = np.cumsum(ranking.is_correct)[ends]
    effective = kept = (ends + 1).astype(np.float64)
    if document is not None:
        effective = effective_sizes(ranking.is_correct, document[ranking.sentence])[ends]
    return Curve(ranking.score[ends], correct / kept, correct / gold, kept, effective)
