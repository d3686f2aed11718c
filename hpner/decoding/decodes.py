"""What a model gives once it has read some text."""

from collections.abc import Collection
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hpner.decoding.costs import Costs
from hpner.text.mention_table import MentionTable

Scores = NDArray[np.float64]  # one for each mention
Types = Collection[str] | None  # None stands for all of them


class Decodes(Protocol):
    def mentions(
        self, costs: Costs | None = None, o_bias: float = 0.0, *, scored: Types = None
    ) -> MentionTable:
        """Give the text's mentions at these settings. `scored` may name the only types to score."""

    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        """Score any mentions, decoded or not. One of a type that the model lacks gets NaN."""


class FixedMentions:
    """Mentions that no setting changes. Any other mention of their model's `types` scores 0."""

    def __init__(self, mentions: MentionTable, types: Collection[str]) -> None:
        self._mentions = mentions
        self._types = list(types)

    def mentions(
        self, costs: Costs | None = None, o_bias: float = 0.0, *, scored: Types = None
    ) -> MentionTable:
        return self._mentions

    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        """Give each candidate its score here, which is 1 for a mention that has none."""
        scores = np.where(np.isin(candidates.type, self._types), 0.0, np.nan)
        rows = candidates.rows_among(self._mentions)
        is_here = rows >= 0
        scores[is_here] = np.nan_to_num(self._mentions.score[rows[is_here]], nan=1.0)
        return scores
