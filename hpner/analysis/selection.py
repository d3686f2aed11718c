"""Choosing one setting from many."""

from collections.abc import Sequence

from hpner.analysis.counts import TOLERANCE, Counts

PAPER_LEVELS = tuple(level / 200 for level in range(180, 201))


def best_f1_at(dev: Sequence[Counts], level: float) -> int | None:
    """The paper's rule: of the settings with this precision on dev or more, the best by F1."""
    passing = [index for index, counts in enumerate(dev) if _reaches(counts, level)]
    return max(passing, key=lambda index: dev[index].f1 or 0, default=None)


def nearest_at(settings: Sequence[Counts], level: float) -> int:
    """The most recall at this precision or more or, if no setting has it, the most precision."""
    if passing := [index for index, counts in enumerate(settings) if _reaches(counts, level)]:
        return max(passing, key=lambda index: (settings[index].tp, -settings[index].fp))
    return max(range(len(settings)), key=lambda index: settings[index].precision or 0)


def _reaches(counts: Counts, level: float) -> bool:
    return counts.precision is not None and counts.precision >= level - TOLERANCE
