"""What a uniform sample of a tagger's mentions says of all of them."""

from bisect import bisect_left


def precision_interval(
    right: int, marked: int, total: int, confidence: float
) -> tuple[float, float]:
    """Give the exact interval for a sample without replacement, however the errors cluster."""
    from scipy.stats import hypergeom  # slow to load, and only a stored audit needs it

    tail = (1 - confidence) / 2
    possible = range(right, total - (marked - right) + 1)  # counts of right mentions among all

    def is_enough(count: int) -> bool:
        return bool(hypergeom.sf(right - 1, total, count, marked) > tail)

    def is_too_many(count: int) -> bool:
        return bool(hypergeom.cdf(right, total, count, marked) <= tail)

    low = bisect_left(possible, True, key=is_enough)
    high = bisect_left(possible, True, key=is_too_many) - 1
    return possible[low] / total, possible[high] / total
