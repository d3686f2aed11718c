"""Several decoders as one, by their mean score or by vote."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from hpner.decoding.costs import Costs
from hpner.decoding.decodes import Decodes, FixedMentions, Scores, Types
from hpner.decoding.equal_strings import EqualStrings
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence

LEAST_SCORE = 0.4


@dataclass(frozen=True)
class Pooling:
    """How members' scores become one. Without `weights`, all members count alike."""

    equal_strings_weight: float = 0.0
    least_score: float = LEAST_SCORE
    weights: tuple[float, ...] = ()


class Pool:
    """A decoder of all that its members decode. A mention's score is the mean of the members'."""

    def __init__(
        self, members: Sequence[Decodes], sentences: Sequence[Sentence], pooling: Pooling
    ) -> None:
        self._members = members
        self._least_score = pooling.least_score
        self._weights = np.array(pooling.weights or [1.0] * len(members))[:, None]
        self._equal_strings = None
        if pooling.equal_strings_weight:
            self._equal_strings = EqualStrings(sentences, pooling.equal_strings_weight)

    @classmethod
    def by_vote(cls, members: Sequence[Decodes], types: Collection[str]) -> "Pool":
        """Score each mention by the share of members that decode it."""
        return cls([_Vote(member, types) for member in members], (), Pooling(least_score=0.0))

    def mentions(
        self, costs: Costs | None = None, o_bias: float = 0.0, *, scored: Types = None
    ) -> MentionTable:
        """Give the mentions, all of them scored, since scores decide between those that overlap."""
        decoded = [member.mentions(costs, o_bias, scored=()) for member in self._members]
        candidates = MentionTable.union(decoded) if len(decoded) > 1 else decoded[0]
        if self._equal_strings and len(candidates):
            candidates = self._equal_strings.with_every_type(candidates)
            scores = self.scores_of(candidates, costs, o_bias)
            scores = self._equal_strings.adjusted(candidates, scores)
        else:
            scores = self.scores_of(candidates, costs, o_bias)
        candidates = replace(candidates, score=scores.round(6))
        return _without_rivals(candidates.where(candidates.score >= self._least_score), decoded)

    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        """Give the mean scores. A member has no say on a type that it does not know."""
        scores = np.array([member.scores_of(candidates, costs, o_bias) for member in self._members])
        weights = self._weights * ~np.isnan(scores)
        with np.errstate(invalid="ignore"):  # a type that no member knows gets NaN
            return np.asarray(np.nansum(weights * scores, axis=0) / weights.sum(axis=0))


def _without_rivals(candidates: MentionTable, decoded: Sequence[MentionTable]) -> MentionTable:
    """Of mentions that overlap, keep the best, and those that a member decoded together with it."""
    best = candidates.without_overlaps()
    if len(best) == len(candidates) or not any(map(_has_overlaps, decoded)):
        return best
    is_kept = candidates.rows_among(best) >= 0
    has_decoded = np.array([candidates.rows_among(table) >= 0 for table in decoded])
    others = np.flatnonzero(~is_kept)
    for row in others[np.argsort(-candidates.score[others], kind="stable")].tolist():
        near = np.array(candidates.rows_in(candidates.sentence[row]))
        overlaps = candidates.first[near] <= candidates.last[row]
        overlaps &= candidates.last[near] >= candidates.first[row]
        rivals = near[overlaps & is_kept[near]]
        is_kept[row] = has_decoded[has_decoded[:, row]][:, rivals].any(axis=0).all()
    return candidates.where(is_kept)


def _has_overlaps(table: MentionTable) -> bool:
    in_one_sentence = table.sentence[1:] == table.sentence[:-1]
    return bool((in_one_sentence & (table.first[1:] <= table.last[:-1])).any())


class _Vote:
    """A decoder that scores 1 for each mention that it decodes, and 0 for any other."""

    def __init__(self, decoder: Decodes, types: Collection[str]) -> None:
        self._types = types
        # A pool decodes, and then scores at the same settings.
        self._decode = lru_cache(maxsize=1)(partial(decoder.mentions, scored=()))

    def mentions(
        self, costs: Costs | None = None, o_bias: float = 0.0, *, scored: Types = None
    ) -> MentionTable:
        decoded = self._decode(costs, o_bias)
        return replace(decoded, score=np.ones(len(decoded)))

    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        votes = FixedMentions(self.mentions(costs, o_bias), self._types)
        return votes.scores_of(candidates, costs, o_bias)
