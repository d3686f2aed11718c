"""Evidence from the other places in a passage where a mention's string stands, in any case."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hpner.decoding.decodes import Scores
from hpner.text.mention_table import MentionTable, numbered
from hpner.text.passages import passage_numbers
from hpner.text.sentences import Sentence
from hpner.text.tokens import numbered_words, token_offsets

EQUAL_STRINGS_WEIGHT_RANGE = (0.0, 10.0)


class EqualStrings:
    def __init__(self, sentences: Sequence[Sentence], weight: float) -> None:
        self._weight = weight
        _, self._words = numbered_words(sentences, str.casefold)
        self._passages = passage_numbers(sentences)
        self._offsets = token_offsets(sentences)

    def with_every_type(self, candidates: MentionTable) -> MentionTable:
        """Give each span the types that its string has anywhere in the passage."""
        strings = self._string_numbers(candidates)
        tables = []
        for type_ in set(candidates.type.tolist()):
            with_type = strings[candidates.type == type_]
            spans = candidates.where(np.isin(strings, with_type, kind="table"))
            spans.type[:] = type_
            tables.append(spans)
        return MentionTable.union(tables)

    def adjusted(self, candidates: MentionTable, scores: Scores) -> Scores:
        """Move each score towards the mean of the same string and type at its other places.

        Its log odds gain the weight times that mean's lead over it.
        """
        types, type_numbers = numbered(candidates.type)
        groups = self._string_numbers(candidates) * len(types) + type_numbers
        others = np.bincount(groups)[groups] - 1
        elsewhere = (np.bincount(groups, scores)[groups] - scores) / others.clip(min=1)
        lead = np.where(others > 0, elsewhere - scores, 0)
        raised = scores * np.exp(self._weight * lead)
        return np.asarray(raised / (raised + 1 - scores))

    def _string_numbers(self, spans: MentionTable) -> NDArray[np.int64]:
        """Number the spans, alike for one string in one passage, by parting them word by word."""
        numbers = self._passages[spans.sentence]
        lengths = spans.length
        firsts = self._offsets[spans.sentence] + spans.first
        for place in range(lengths.max()):
            longer = np.flatnonzero(lengths > place)
            keys = numbers[longer] * len(self._words) + self._words[firsts[longer] + place]
            numbers[longer] = numbers.max() + 1 + np.unique(keys, return_inverse=True)[1]
        return numbers
