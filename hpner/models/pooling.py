"""Several models' mentions as one table, with evidence from equal strings in the passage."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hpner.corpus.passages import passage_numbers
from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable, numbered, token_offsets
from hpner.models.batches import numbered_words
from hpner.models.costs import Costs
from hpner.models.decoding import Decodes

LEAST_SCORE = 0.4


class Pool:
    """Each member scores every mention that any member decodes, and the mean is the score.

    A score's log odds then gain `echo` times the lead over it of the same type's scores at the
    string's other places in the passage.
    """

    def __init__(self, members: Sequence[Decodes], sentences: Sequence[Sentence], echo: float):
        self._members = members
        self._echo = echo
        self._strings = Strings(sentences)

    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
        echo: float | None = None,
    ) -> MentionTable:
        """Scores decide between mentions that overlap, so all have one whatever `scored` says."""
        echo = self._echo if echo is None else echo
        decoded = [member.mentions(costs, o_bias, scored=()) for member in self._members]
        candidates = MentionTable.union(decoded)[0] if len(decoded) > 1 else decoded[0]
        if echo and len(candidates):
            candidates = self._strings.with_every_type(candidates)
        scores = self.scores_of(candidates, costs, o_bias)
        if echo and len(candidates):
            odds = scores * np.exp(echo * (self._strings.elsewhere(candidates, scores) - scores))
            scores = odds / (odds + 1 - scores)
        candidates = replace(candidates, score=scores.round(6))
        return candidates.where(candidates.score >= LEAST_SCORE).without_overlaps()

    def scores_of(
        self, candidates: MentionTable, costs: Costs | None, o_bias: float
    ) -> NDArray[np.float64]:
        """A member has no say on a type that it does not know."""
        each = [member.scores_of(candidates, costs, o_bias) for member in self._members]
        return np.asarray(np.nanmean(each, axis=0))


class Strings:
    """Finds the spans of one passage that are spelt alike, whatever their case."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        _, self._words = numbered_words(sentences, str.casefold)
        self._passages = passage_numbers(sentences)
        self._offsets = token_offsets(sentences)

    def with_every_type(self, candidates: MentionTable) -> MentionTable:
        """Each span gains the types that its string has anywhere in the passage."""
        strings = self._numbers(candidates)
        tables = []
        for type_ in set(candidates.type.tolist()):
            with_type = strings[candidates.type == type_]
            spans = candidates.where(np.isin(strings, with_type, kind="table"))
            spans.type[:] = type_
            tables.append(spans)
        return MentionTable.union(tables)[0]

    def elsewhere(
        self, candidates: MentionTable, scores: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The mean score of the same string and type at its other places, or else its own."""
        types, type_ids = numbered(candidates.type)
        groups = self._numbers(candidates) * len(types) + type_ids
        others = np.bincount(groups)[groups] - 1
        means = (np.bincount(groups, scores)[groups] - scores) / others.clip(min=1)
        return np.where(others > 0, means, scores)

    def _numbers(self, spans: MentionTable) -> NDArray[np.int64]:
        """Told apart one word at a time, among the spans that are so long."""
        numbers = self._passages[spans.sentence]
        lengths = spans.length
        firsts = self._offsets[spans.sentence] + spans.first
        base = len(self._words)
        for place in range(lengths.max()):
            longer = np.flatnonzero(lengths > place)
            keys = numbers[longer] * base + self._words[firsts[longer] + place]
            numbers[longer] = numbers.max() + 1 + np.unique(keys, return_inverse=True)[1]
        return numbers
