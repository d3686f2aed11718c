"""Choosing one setting from many."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hpner.evaluation.measures.counts import TOLERANCE, Counts

PAPER_LEVELS = tuple(level / 200 for level in range(180, 201))


def best_reaching(
    level: float, precision: NDArray[np.float64], merit: NDArray[np.float64]
) -> int | None:
    """Find the first candidate with most merit, of those with this precision or more."""
    passing = _reaching(level, precision)
    return int(passing[merit[passing].argmax()]) if len(passing) else None


def best_f1_at(dev: Sequence[Counts], level: float) -> int | None:
    """Find the best setting by F1 of those that reach a precision on dev: the paper's rule."""
    f1 = np.array([counts.f1 for counts in dev], dtype=np.float64)
    return best_reaching(level, _precisions(dev), f1)


def nearest_at(settings: Sequence[Counts], level: float) -> int:
    """Find the most recall at a precision or, if no setting reaches it, the most precision."""
    precision = _precisions(settings)
    passing: list[int] = _reaching(level, precision).tolist()
    if passing:
        return max(passing, key=lambda index: (settings[index].tp, -settings[index].fp))
    return int(np.nan_to_num(precision).argmax())


def _precisions(settings: Sequence[Counts]) -> NDArray[np.float64]:
    """Give the precisions. An undefined one is NaN, which reaches no level."""
    return np.array([counts.precision for counts in settings], dtype=np.float64)


def _reaching(level: float, precision: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.flatnonzero(precision >= level - TOLERANCE)
