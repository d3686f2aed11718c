"""How many wrong marks each threshold may have, and still keep a precision on the collection.

The marks above a threshold are a uniform sample of the mentions above it, so their count of wrong
ones is hypergeometric, however the errors cluster. Trying many thresholds gives many chances to
pass by luck. The worst case is a flat curve, on which each threshold falls short by one mention.
The chance that any passes there can be worked out, so each test is made as lax as that allows.
"""

import math

import numpy as np
from scipy.special import gammaln

from hpner.evaluation.measures.error_clusters import Floats
from hpner.text.tokens import Ints

# The part of the risk that the flat curve may use. The rest is a margin for other curves, and was
# set by simulation: see benchmarks/verify.py.
RISK_SHARE = 0.75
_HALVINGS = 7
_ROUNDING = 1e-6  # so that 19 right of 20 is a precision of 0.95


def most_wrong(kept: Ints, marked: Ints, wanted: float, risk: float) -> Ints:
    """Give the most wrong marks with which each threshold passes, or -1 if it never does.

    The thresholds come strictest first. Each keeps so many mentions, of which so many are
    `marked`. The chance that a threshold passes although it falls short is at most `risk`.
    """
    # The fewest wrong mentions with which each threshold falls short.
    too_many = np.floor((1 - wanted) * kept + _ROUNDING).astype(np.int64) + 1
    if (marked == kept).all():
        return too_many - 1

    # Each threshold's chance of so few wrong marks, or fewer, if it falls short.
    tails = [_chances(*each).cumsum() for each in zip(kept, too_many, marked, strict=True)]
    steps = _steps(kept, too_many, marked)
    weights = kept / kept[-1]  # a strict threshold is worth little, so it gets little of the risk
    budget = RISK_SHARE * risk

    def limits(level: float) -> Ints:
        pairs = zip(tails, level * weights, strict=True)
        return np.array([tail.searchsorted(most, side="right") - 1 for tail, most in pairs])

    safe, unsafe = budget / weights.sum(), budget  # the first is Bonferroni's
    for _ in range(_HALVINGS):
        level = np.sqrt(safe * unsafe)
        if _chance_of_a_pass(steps, limits(level)) <= budget:
            safe = level
        else:
            unsafe = level
    return limits(safe)


def best_on_a_large_collection(marks: int, risk: float) -> float:
    """Give the precision that so many marks show if all are right, to a tenth of a point."""
    return math.floor(1000 * math.pow(RISK_SHARE * risk, 1 / marks)) / 1000


def _steps(kept: Ints, wrong: Ints, marked: Ints) -> list[Floats]:
    """Give the chances of each number of wrong marks among the mentions that a threshold adds."""
    added = (np.diff(counts, prepend=0) for counts in (kept, wrong, marked))
    return [_chances(*each) for each in zip(*added, strict=True)]


def _chance_of_a_pass(steps: list[Floats], limits: Ints) -> float:
    """Follow the number of wrong marks down the thresholds, and add up the ways to pass one."""
    width = max(limits.max(), 0) + 1  # with more wrong marks than this, none can pass
    not_passed = np.ones(1)
    passed = 0.0
    for step, limit in zip(steps, limits.tolist(), strict=True):
        not_passed = np.convolve(not_passed, step[:width])[:width]
        passed += not_passed[: limit + 1].sum()
        not_passed[: limit + 1] = 0
    return passed


def _chances(total: int, wrong: int, marked: int) -> Floats:
    """Give the hypergeometric chance of 0, 1, 2… wrong marks. scipy's takes many times as long."""
    counts = np.arange(min(wrong, marked) + 1)
    ways = _log_ways(wrong, counts) + _log_ways(total - wrong, marked - counts)
    return np.asarray(np.exp(ways - _log_ways(total, marked)))


def _log_ways(total: int, chosen: int | Ints) -> Floats:
    return np.asarray(gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1))
