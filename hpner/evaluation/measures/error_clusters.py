"""Errors cluster in documents, so n mentions say less than n independent draws would."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
_Z_95 = 1.959964


def effective_sizes(is_hit: NDArray[np.bool_], document: NDArray[np.int64]) -> Floats:
    """Give each prefix of some trials the number of independent ones with its share's variance.

    That is p(1 - p) / v, where v has documents as its unit. It is at most the number of trials,
    and is that where p is 0 or 1.
    """
    hits = is_hit.astype(np.float64)
    size = np.arange(1.0, len(is_hit) + 1)
    # Each trial adds to its document's hits h and trials n, and so to the sums of h², hn and n².
    h, n = _earlier_in_document(np.stack([hits, np.ones(len(hits))]), document)
    hh, hn, nn = (np.cumsum(s) for s in (hits * (2 * h + 1), h + hits * (n + 1), 2 * n + 1))
    share = np.cumsum(hits) / size
    documents = np.cumsum(n == 0, dtype=np.float64)
    return _effective(size, share, hh - 2 * share * hn + share**2 * nn, documents)


def _effective(size: Floats, share: Floats, squares: Floats, documents: Floats) -> Floats:
    """Give effective sizes. `squares` sums the documents' squared surpluses of hits."""
    spread = squares * documents / np.maximum(documents - 1, 1)
    binomial = size * share * (1 - share)
    effect = np.divide(spread, binomial, out=np.ones(len(size)), where=binomial > 0)
    return np.asarray(size / np.maximum(effect, 1))


def document_spread(document: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Give each prefix of some trials its number of documents, and the most trials in one."""
    [earlier] = _earlier_in_document(np.ones((1, len(document))), document)
    return np.cumsum(earlier == 0, dtype=np.float64), np.maximum.accumulate(earlier + 1)


def _earlier_in_document(rows: Floats, document: NDArray[np.int64]) -> Floats:
    """Sum, for each trial in each row, the values before it in its own document."""
    order = np.argsort(document, kind="stable")
    group_start = np.searchsorted(document[order], document[order])
    values = rows.take(order, axis=1)
    before = values.cumsum(axis=1) - values
    result = np.empty(rows.shape)
    result[:, order] = before - before.take(group_start, axis=1)
    return result


def wilson(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Give the ends of a 95% interval, in closed form so that it can follow a drag."""
    centre = share + _Z_95**2 / (2 * size)
    scale = 1 + _Z_95**2 / size
    reach = _Z_95 * np.sqrt(share * (1 - share) / size + (_Z_95 / (2 * size)) ** 2)
    return ((centre - reach) / scale).clip(0, 1), ((centre + reach) / scale).clip(0, 1)


def share_interval(
    is_hit: NDArray[np.bool_], document: NDArray[np.int64]
) -> tuple[float, float] | None:
    """Give a share's 95% interval, which few documents widen further (Korn and Graubard 1998)."""
    if not len(is_hit):
        return None
    trials = np.bincount(document)
    documents = np.count_nonzero(trials)
    share = np.count_nonzero(is_hit) / len(is_hit)
    size = np.ones(1)  # one document counts as one trial
    if documents > 1:
        surplus = np.bincount(document, is_hit) - share * trials
        totals = np.array([[len(is_hit)], [share], [np.square(surplus).sum()], [documents]])
        discount = (_Z_95 / special.stdtrit(documents - 1, 0.975)) ** 2
        size = np.maximum(1, _effective(*totals) * discount)
    low, high = wilson(np.array([share]), size)
    return float(low[0]), float(high[0])
