"""95% intervals: over seeds, or by resampling documents, since errors cluster in them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.documents import document_numbers
from hpner.evaluation.measures.counts import TOLERANCE
from hpner.evaluation.measures.findings import FALSE_NEGATIVES, Findings, Kind
from hpner.text.sentences import Sentence
from hpner.text.tokens import Ints

Draws = NDArray[np.float64]
Weights = NDArray[np.uint8]  # how often each draw, a row, holds each document
_RESAMPLES, _RESAMPLES_AT_ONCE = 1_000, 50
_MENTIONS_AT_ONCE = 500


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
        self._weights = _times_drawn(int(self._document[-1]) + 1)

    def recall_at(self, findings: Findings, wanted: float) -> Draws:
        """Give the most recall at a precision, with each type's threshold found in each draw."""
        gold = self.count(findings.of_kinds((Kind.CORRECT, *FALSE_NEGATIVES)))
        found = (self._found_at(findings.of_type(t), wanted) for t in np.unique(findings.type))
        return ratio(sum(found, np.zeros_like(gold)), gold)

    def count(self, rows: Findings) -> Draws:
        by_document = np.bincount(self._document[rows.sentence], minlength=self._weights.shape[1])
        # Unlike `@`, this makes no copy of the weights as floats.
        counts: Draws = np.einsum("ij,j->i", self._weights, by_document.astype(np.float64))
        return counts

    def _found_at(self, findings: Findings, wanted: float) -> Draws:
        ranking = findings.ranked()
        document = self._document[ranking.sentence]
        correct_kept = np.cumsum(ranking.is_correct)[ranking.ends]
        false_kept = ranking.ends + 1 - correct_kept
        # A threshold cannot be the best if the next lower one adds only correct mentions.
        may_be_best = np.diff(false_kept, append=-1) != 0
        correct_kept, false_kept = correct_kept[may_be_best], false_kept[may_be_best]
        found = []
        for weights in np.array_split(self._weights, 1 + len(document) // _MENTIONS_AT_ONCE):
            correct = _sums_of_first(correct_kept, weights, document[ranking.is_correct])
            false = _sums_of_first(false_kept, weights, document[~ranking.is_correct])
            passes = correct >= (wanted - TOLERANCE) * (correct + false)
            found.append((correct * passes).max(axis=1, initial=0))
        return np.concatenate(found, dtype=np.float64)


@lru_cache(maxsize=2)
def _times_drawn(documents: int) -> Weights:
    """Draw so many documents again and again. The first row has each of them once."""
    generator = np.random.default_rng(0)
    chances = np.full(documents, 1 / documents)
    weights = np.ones((1 + _RESAMPLES, documents), dtype=np.uint8)
    for rows in np.split(weights[1:], _RESAMPLES // _RESAMPLES_AT_ONCE):
        rows[:] = generator.multinomial(documents, chances, _RESAMPLES_AT_ONCE)
    return weights


def _sums_of_first(counts: Ints, weights: Weights, document: Ints) -> NDArray[np.int32]:
    """Sum, in each draw, the weights of the first so many mentions. `document` is each one's."""
    sums = np.zeros((len(weights), 1 + len(document)), dtype=np.int32)
    sums[:, 1:] = weights.take(document, axis=1)
    return np.cumsum(sums, axis=1, out=sums).take(counts, axis=1)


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
