"""The loosest threshold at which a precision can be promised, and not merely observed.

Each candidate threshold gets a lower bound on its precision, and the loosest whose bound reaches
the precision is chosen. The candidates depend on the scores alone, and the bounds not on the
precision, so asking for less never gives a stricter threshold.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from hpner.evaluation.measures.error_clusters import Floats, document_spread, effective_sizes
from hpner.evaluation.measures.findings import Findings, Ranking
from hpner.evaluation.promises.candidates import spaced_candidates
from hpner.evaluation.promises.evidence import Sample
from hpner.models.point import FEWEST_DOCUMENTS

DEFAULT_CONFIDENCE = 0.9
_MOST_FROM_ONE_DOCUMENT = 0.5
_RISK_WITHOUT_MARKS = 0.5  # blocks cut through documents, and so hide some of their clustering
_SHARE_OF_RISK_IN_AN_OFFER = 0.1  # set by simulation: see benchmarks/highest_precision.py
_MORE_DATA = (1.5, 2, 3, 5, 10, 20, 50, 100)


class _Tally(NamedTuple):
    """What each candidate keeps. `effective` is how many independent mentions that is worth."""

    precision: Floats
    effective: Floats
    documents: Floats
    from_one_document: Floats  # the largest share


class Promiser:
    """Finds thresholds for one type. `risk` is the chance that a promise is false.

    `forms` are a model's findings on one text in each form in which the promise must hold. They
    hold only what counts in `sample`.
    """

    def __init__(self, forms: Sequence[Findings], sample: Sample, risk: float) -> None:
        if not sample.marks_documents:
            risk *= _RISK_WITHOUT_MARKS
        rankings = [findings.ranked() for findings in forms]
        self._candidates = spaced_candidates(rankings[0].score)
        self._risks = _shared(risk, self._candidates.kept)
        middles = (self._candidates.highest_dropped + self._candidates.lowest_kept) / 2
        self._tallies = [_tally(ranking, sample.unit, middles) for ranking in rankings]

    def threshold(self, wanted: float, times: float = 1) -> float | None:
        """Give the loosest threshold that keeps this precision, or None if none does.

        With `times`, it is the one that so many times as much text would give, if the same
        figures held.
        """
        passing = np.flatnonzero(self._bounds(times) >= wanted)
        if not len(passing):
            return None
        return self._candidates.threshold(passing[-1])

    def offer(self) -> float | None:
        """Give a whole percentage to ask for, when the precision wanted cannot be promised.

        The highest bound of all is also the luckiest, and a promise of just that misses more often
        than its confidence allows. So this is the highest at a smaller risk, rounded down.
        """
        highest = self._bounds(1, _SHARE_OF_RISK_IN_AN_OFFER).max(initial=0)
        return math.floor(100 * highest) / 100 or None

    def data_needed(self, wanted: float) -> float | None:
        """Estimate how many times as much text this precision would take."""
        return next((t for t in _MORE_DATA if self.threshold(wanted, t) is not None), None)

    def _bounds(self, times: float, share_of_risk: float = 1) -> Floats:
        """Give Clopper and Pearson's lower bound for each candidate, in its worst form."""
        bounds = np.ones(len(self._risks))
        for tally in self._tallies:
            size = times * tally.effective
            correct = tally.precision * size
            lower = special.betaincinv(correct, size - correct + 1, share_of_risk * self._risks)
            is_spread = times * tally.documents >= FEWEST_DOCUMENTS
            is_spread &= tally.from_one_document <= max(times, 1) * _MOST_FROM_ONE_DOCUMENT
            bounds = np.minimum(bounds, np.where(is_spread & (correct > 0), lower, 0))
        return bounds


def kept_by(threshold: float, findings: Findings) -> NDArray[np.bool_]:
    return findings.is_predicted & (np.nan_to_num(findings.score) >= threshold)


def _shared(risk: float, kept: NDArray[np.int64]) -> Floats:
    """Give each candidate's part of the risk, which pays for trying many.

    The part is in proportion to the mentions kept, since a strict threshold is worth little.
    Candidates share most of their mentions and so pass or fail together, which lets the parts add
    up to more than the whole. How much more was set by simulation: see benchmarks/coverage.py.
    """
    if not len(kept):
        return np.empty(0)
    simulated = kept[-1] * (1 - math.log(risk))
    return np.asarray(risk * kept / min(simulated, kept.sum()))


def _tally(ranking: Ranking, document: NDArray[np.int64], thresholds: Floats) -> _Tally:
    kept = np.searchsorted(-ranking.score, -thresholds, side="right")
    its_document = document[ranking.sentence]
    documents, largest = document_spread(its_document)
    sizes = np.arange(1, len(its_document) + 1)
    precision = np.cumsum(ranking.is_correct) / sizes
    effective = effective_sizes(ranking.is_correct, its_document)
    columns = (precision, effective, documents, largest / sizes)
    return _Tally(*(np.append(0.0, column)[kept] for column in columns))
