"""95% intervals: over seeds, or by resampling documents, since errors cluster in them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.analysis.findings import Findings
from hpner.corpus.documents import documents
from hpner.corpus.sentences import Sentence

Draws = NDArray[np.float64]
_RESAMPLES = 1_000


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


class Resampler:
    """Every count comes from the same resamples, so a difference between two is paired.

    In any `Draws`, the first value is that of the split as it is.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        sizes = [len(document) for document in documents(sentences)]
        self._document = np.repeat(np.arange(len(sizes)), sizes)
        even = np.full(len(sizes), 1 / len(sizes))
        drawn = np.random.default_rng(0).multinomial(len(sizes), even, _RESAMPLES)
        self._weights = np.vstack([np.ones(len(sizes)), drawn])

    def count(self, rows: Findings) -> Draws:
        by_document = np.bincount(self._document[rows.sentence], minlength=self._weights.shape[1])
        counts: Draws = self._weights @ by_document
        return counts


def ratio(part: Draws, whole: Draws) -> Draws:
    return part / np.where(whole > 0, whole, np.nan)


def interval(draws: Draws) -> Interval | None:
    """None where the figure is undefined on the split itself."""
    if np.isnan(draws[0]):
        return None
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return Interval(float(draws[0]), float(low), float(high))


def over_seeds(values: Sequence[float]) -> Interval:
    """Student's interval for the mean of two runs or more."""
    from scipy.special import stdtrit  # slow to load, and few commands need it

    middle, error = float(np.mean(values)), float(np.std(values, ddof=1)) / len(values) ** 0.5
    reach = float(stdtrit(len(values) - 1, 0.975)) * error
    return Interval(middle, middle - reach, middle + reach)
