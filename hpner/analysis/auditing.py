"""What a uniform sample of a tagger's mentions says of all of them."""

from bisect import bisect_left

from scipy.stats import hypergeom


def precision_interval(
    right: int, marked: int, total: int, confidence: float
) -> tuple[float, float]:
    """Exact for a sample drawn without replacement, however the errors cluster."""
    tail, possible = (1 - confidence) / 2, range(right, total - (marked - right) + 1)
    low = bisect_left(
        possible, True, key=lambda k: hypergeom.sf(right - 1, total, k, marked) > tail
    )
    high = bisect_left(possible, True, key=lambda k: hypergeom.cdf(right, total, k, marked) <= tail)
    return possible[low] / total, possible[high - 1] / total
