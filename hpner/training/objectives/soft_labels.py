"""Soft labels: mentions with probabilities, from which each epoch draws a few plain labellings.

The mean loss over such draws estimates the loss under the probabilities, for any objective.
"""

import numpy as np

from hpner.text.mention_table import MentionTable
from hpner.text.tokens import Ints

DRAWS = 4


class SoftLabels:
    """Each mention owns a stretch of 0 to 1 as long as its score, apart from those it overlaps."""

    def __init__(self, candidates: MentionTable, offsets: Ints) -> None:
        self._candidates = candidates
        self._sentences = len(offsets) - 1
        self._starts = np.zeros(len(candidates))
        firsts = (offsets[candidates.sentence] + candidates.first).tolist()
        lengths, scores = candidates.length.tolist(), candidates.score.tolist()
        taken = [0.0] * offsets[-1]  # how much of each token's range is owned so far
        for row in np.argsort(-candidates.score, kind="stable").tolist():
            tokens = slice(firsts[row], firsts[row] + lengths[row])
            self._starts[row] = start = max(taken[tokens])
            taken[tokens] = [start + scores[row]] * lengths[row]

    def draws(self, generator: np.random.Generator) -> list[MentionTable]:
        """Draw labellings at evenly spaced points, which vary far less than separate ones would."""
        candidates, ends = self._candidates, self._starts + self._candidates.score
        shifts = generator.random(self._sentences)[candidates.sentence]
        points = ((draw + shifts) / DRAWS for draw in range(DRAWS))
        return [candidates.where((self._starts <= point) & (point < ends)) for point in points]
