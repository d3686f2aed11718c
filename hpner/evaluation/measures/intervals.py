"""95% intervals: over seeds, or by resampling documents, since errors cluster in them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.documents import document_numbers
from hpner.evaluation.measures.counts import TOLERANCE
from hpner.evaluation.measures.findings import FALSE_NEGATIVES, Findings, Kind
from hpner.text.sentences import Sentence

Draws = NDArray[np.float64]
_RESAMPLES = 1_000
_MENTIONS_AT_ONCE = 2_000


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class Resampler:
    """Resamples a split's documents, the same for every count, so that differences are paired.

    In any `Draws`, the first value is that of the split as it is.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._document = document_numbers(sentences)
        count = self._document[-1] + 1
        drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
        self._weights = np.vstack([np.ones(count), drawn])

    def recall_at(self, findings: Findings, wanted: float) -> Draws:
        """Give the most recall at a precision, with each type's threshold found in each draw."""
        gold = self.count(findings.of_kinds((Kind.CORRECT, *FALSE_NEGATIVES)))
        found = (self._found_at(findings.of_type(t), wanted) for t in np.unique(findings.type))
        return ratio(sum(found, np.zeros_like(gold)), gold)

    def count(self, rows: Findings) -> Draws:
        by_document = np.bincount(self._document[rows.sentence], minlength=self._weights.shape[1])
        counts: Draws = self._weights @ by_document
        return counts

    def _found_at(self, findings: Findings, wanted: float) -> Draws:
        ranking = findings.ranked()
        document = self._document[ranking.sentence]
        found = []
        for weights in np.array_split(self._weights, 1 + len(document) // _MENTIONS_AT_ONCE):
            repeats = weights[:, document]
            kept = np.cumsum(repeats, axis=1)[:, ranking.ends]
            correct = np.cumsum(repeats * ranking.is_correct, axis=1)[:, ranking.ends]
            passes = correct >= (wanted - TOLERANCE) * kept
            found.append((correct * passes).max(axis=1, initial=0))
        return np.concatenate(found)


def ratio(part: Draws, whole: Draws) -> Draws:
    return part / np.where(whole > 0, whole, np.nan)


def interval(draws: Draws) -> Interval | None:
    """Give the draws' interval, or None where the figure is undefined on the split itself."""
    if np.isnan(draws[0]):
        return None
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return Interval(float(draws[0]), float(low), float(high))


def over_seeds(values: Sequence[float]) -> Interval:
    """Give Student's interval for the mean of two runs or more."""
    from scipy.special import stdtrit  # slow to load, and few commands need it

    middle = float(np.mean(values))
    error = float(np.std(values, ddof=1)) / len(values) ** 0.5
    reach = float(stdtrit(len(values) - 1, 0.975)) * error
    return Interval(middle, middle - reach, middle + reach)
