"""Choosing one setting from many."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hpner.evaluation.measures.counts import TOLERANCE, Counts

PAPER_LEVELS = tuple(level / 200 for level in range(180, 201))


def best_reaching(
    level: float, precision: NDArray[np.float64], merit: NDArray[np.float64]
) -> int | None:
    """Of the candidates with this precision or more, the first with most merit."""
    passing = _reaching(level, precision)
    return int(passing[merit[passing].argmax()]) if len(passing) else None


def best_f1_at(dev: Sequence[Counts], level: float) -> int | None:
    """The paper's rule: of the settings with this precision on dev or more, the best by F1."""
    f1 = np.array([counts.f1 for counts in dev], dtype=np.float64)
    return best_reaching(level, _precisions(dev), f1)


def nearest_at(settings: Sequence[Counts], level: float) -> int:
    """The most recall at this precision or more or, if no setting has it, the most precision."""
    precision = _precisions(settings)
    passing: list[int] = _reaching(level, precision).tolist()
    if passing:
        return max(passing, key=lambda index: (settings[index].tp, -settings[index].fp))
    return int(np.nan_to_num(precision).argmax())


def _precisions(settings: Sequence[Counts]) -> NDArray[np.float64]:
    """An undefined one is NaN, which reaches no level."""
    return np.array([counts.precision for counts in settings], dtype=np.float64)


def _reaching(level: float, precision: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.flatnonzero(precision >= level - TOLERANCE)
