"""Decoding a token classifier's logits into scored mentions."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hpner.decoding.costs import Costs
from hpner.decoding.decodes import Scores, Types
from hpner.structs.packing import ranges
from hpner.text.mention_table import MentionTable
from hpner.text.schemes import Tag
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_offsets


class TagDecoder:
    """A decoder that takes each word's likeliest tag, and reads the tags by conlleval's rules.

    A mention's score is the mean probability of its words' tags.
    """

    def __init__(
        self,
        logits: NDArray[np.float32],  # a row for each token, and a column for each of `tags`
        tags: Sequence[Tag],
        renames: Mapping[str, str],
        sentences: Sequence[Sentence],
    ) -> None:
        self._logits = logits
        self._roles = np.array([tag.role for tag in tags])
        self._types = np.array([tag.type for tag in tags])
        self._renames = renames
        self._offsets = token_offsets(sentences)

    def mentions(
        self, costs: Costs | None = None, o_bias: float = 0.0, *, scored: Types = None
    ) -> MentionTable:
        probabilities = self._probabilities(o_bias)
        labels = probabilities.argmax(axis=1)
        continues = np.isin(self._roles, ["B", "I"])[:, None] & np.isin(self._roles, ["I", "E"])
        continues &= self._types[:, None] == self._types
        joins_previous = np.append(False, continues[labels[:-1], labels[1:]])
        joins_previous[self._offsets[:-1]] = False
        is_inside = (self._roles != "O")[labels]
        first = np.flatnonzero(is_inside & ~joins_previous)
        last = np.flatnonzero(is_inside & ~np.roll(joins_previous, -1))

        totals = np.append(0, probabilities.max(axis=1).cumsum(dtype=np.float64))
        means = (totals[last + 1] - totals[first]) / (last + 1 - first)
        scores = means.round(6).clip(max=1)
        types = self._types[labels[first]]
        table = MentionTable.of_tokens(self._offsets, first, last, types, scores)
        return table.renamed(self._renames)

    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        """Give the least chance that a word has the type, or that one beside it does not join."""
        scores = np.full(len(candidates), np.nan)
        probabilities = self._probabilities(o_bias)
        types = np.array([self._renames.get(type_, type_) for type_ in self._types.tolist()])
        can_continue = np.isin(self._roles, ["I", "E"])
        for type_ in set(types) & set(candidates.type):
            inside = probabilities[:, types == type_].sum(axis=1)
            continuing = probabilities[:, (types == type_) & can_continue].sum(axis=1)
            joins = np.append(np.minimum(continuing, np.roll(inside, 1)), 0)
            joins[self._offsets] = 0

            spans = candidates.where(candidates.type == type_)
            firsts = self._offsets[spans.sentence] + spans.first
            starts = spans.length.cumsum() - spans.length
            chances = joins[ranges(firsts, spans.length)]
            chances[starts] = np.minimum(inside[firsts], 1 - joins[firsts])
            ends_here = 1 - joins[firsts + spans.length]
            least = np.minimum(np.minimum.reduceat(chances, starts), ends_here)
            scores[candidates.type == type_] = least.clip(0, 1)
        return scores

    def _probabilities(self, o_bias: float) -> NDArray[np.float32]:
        logits = self._logits + np.where(self._roles == "O", np.float32(o_bias), np.float32(0))
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
