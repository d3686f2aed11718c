"""The thresholds among which a promise chooses. They depend on the scores alone."""

import math
from typing import NamedTuple

import numpy as np

from hpner.evaluation.measures.error_clusters import Floats
from hpner.text.tokens import Ints

STEP = 1.02  # each candidate keeps about this many times the mentions of the last


class Candidates(NamedTuple):
    """How many mentions each threshold keeps, strictest first, and the scores on its two sides."""

    kept: Ints
    highest_dropped: Floats
    lowest_kept: Floats

    def threshold(self, index: int) -> float:
        """Give the roundest number in the middle half of a gap. Under every score, that is 0."""
        dropped, kept = self.highest_dropped[index], self.lowest_kept[index]
        if dropped == -np.inf:
            return 0.0
        middle = float(dropped + kept) / 2
        rounded = (round(middle, digits) for digits in range(1, 16))
        return next((v for v in rounded if abs(v - middle) <= (kept - dropped) / 4), float(kept))


def every_candidate(falling_scores: Floats) -> Candidates:
    """Give a candidate under each distinct score, since no threshold can part equal ones."""
    next_scores = np.append(falling_scores, -np.inf)[1:]
    ends = np.flatnonzero(falling_scores > next_scores)
    return Candidates(ends + 1, next_scores[ends], falling_scores[ends])


def spaced_candidates(falling_scores: Floats) -> Candidates:
    """Give a candidate for each step in the number of mentions kept. The last keeps them all.

    Scores move in their sixth decimal with the batch, so each step takes its widest gap.
    """
    kept, highest_dropped, lowest_kept = every_candidate(falling_scores)
    step = np.floor(np.log(len(falling_scores) / kept) / math.log(STEP))
    order = np.lexsort((highest_dropped - lowest_kept, -step))
    widest = order[np.diff(step[order], prepend=np.inf) != 0]
    return Candidates(kept[widest], highest_dropped[widest], lowest_kept[widest])
