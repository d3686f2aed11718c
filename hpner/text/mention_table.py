"""Scored mentions: the table in which every model ends and from which all analysis starts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from hpner.text.sentences import Mention, Sentence
from hpner.text.tokens import Ints, Mask

Strings = NDArray[np.str_]


def numbered(types: Strings) -> tuple[Strings, Ints]:
    """Give the distinct types, and each row's number. Sorting all rows would take far longer."""
    distinct = np.array(sorted(set(types.tolist())), dtype=types.dtype)
    return distinct, distinct.searchsorted(types)


@dataclass(frozen=True, eq=False)
class MentionTable:
    """Mentions in text order, one a row. Candidates may overlap; gold and decoded ones do not.

    A mention from text that was split otherwise `is_ragged` if it ends inside one of these tokens,
    or beyond its sentence. It then stands for the tokens that it touches, and matches no other.
    """

    sentence: Ints
    first: Ints
    last: Ints
    type: Strings
    score: NDArray[np.float64]  # NaN where there is none
    is_ragged: Mask | None = None

    @classmethod
    def of_tokens(
        cls, offsets: Ints, first: Ints, last: Ints, types: Strings, scores: NDArray[np.float64]
    ) -> "MentionTable":
        """Build it from places along all tokens. `offsets` are where the sentences start."""
        sentence = np.searchsorted(offsets, first, side="right") - 1
        return cls(sentence, first - offsets[sentence], last - offsets[sentence], types, scores)

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "MentionTable":
        rows = [(index, m) for index, sentence in enumerate(sentences) for m in sentence.mentions]
        is_ragged = np.array([m.is_ragged for _, m in rows], dtype=bool)
        return cls(
            np.array([index for index, _ in rows], dtype=np.int64),
            np.array([m.first for _, m in rows], dtype=np.int64),
            np.array([m.last for _, m in rows], dtype=np.int64),
            np.array([m.type for _, m in rows], dtype=np.str_),
            np.array([m.score for _, m in rows], dtype=np.float64),
            is_ragged if is_ragged.any() else None,
        )

    @classmethod
    def union(cls, tables: Sequence["MentionTable"]) -> "MentionTable":
        """Give each of the tables' mentions once, unscored. These may overlap."""
        types, type_ids = numbered(np.concatenate([table.type for table in tables]))
        places = np.concatenate([(t.sentence, t.first, t.last) for t in tables], axis=1)
        columns = np.vstack([places, type_ids])
        columns = columns[:, np.lexsort(columns[::-1])]
        starts = np.flatnonzero(np.diff(columns, prepend=-1).any(axis=0))
        sentence, first, last, type_ids = columns[:, starts]
        return cls(sentence, first, last, types[type_ids], np.full(len(starts), np.nan))

    @classmethod
    def end_to_end(cls, tables: Sequence["MentionTable"], sizes: Sequence[int]) -> "MentionTable":
        """Join the tables of texts that follow one another, and have so many sentences each."""
        starts = accumulate(sizes, initial=0)
        columns = [
            (start + table.sentence, table.first, table.last, table.type, table.score)
            for table, start in zip(tables, starts, strict=False)
        ]
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def without_overlaps(self) -> "MentionTable":
        """Of mentions that overlap, keep the one with the highest score, or on a tie the first."""
        shift = self.sentence * (self.last.max(initial=0) + 1)
        first, last = shift + self.first, shift + self.last
        is_apart = np.append(first[1:] > np.maximum.accumulate(last)[:-1], True)[: len(self)]
        keep = is_apart & np.roll(is_apart, 1)
        taken: set[int] = set()
        contested = np.flatnonzero(~keep)
        for row in contested[np.argsort(-self.score[contested], kind="stable")].tolist():
            tokens = range(first[row], last[row] + 1)
            if taken.isdisjoint(tokens):
                taken.update(tokens)
                keep[row] = True
        return self.where(keep)

    def __len__(self) -> int:
        return len(self.sentence)

    @property
    def length(self) -> Ints:
        return self.last - self.first + 1

    @property
    def ragged(self) -> Mask:
        return np.zeros(len(self), dtype=bool) if self.is_ragged is None else self.is_ragged

    @property
    def has_scores(self) -> bool:
        return not np.isnan(self.score).any()

    def rows_among(self, other: "MentionTable") -> Ints:
        """Find each mention's row in another table, which has no overlaps. -1 is none."""
        if not len(other):
            return np.full(len(self), -1)
        rows = np.searchsorted(other.sentence << 32 | other.first, self.sentence << 32 | self.first)
        rows = rows.clip(max=len(other) - 1)
        is_same = (other.sentence[rows] == self.sentence) & (other.first[rows] == self.first)
        is_same &= (other.last[rows] == self.last) & (other.type[rows] == self.type)
        return np.where(is_same, rows, -1)

    def renamed(self, renames: Mapping[str, str]) -> "MentionTable":
        """Give types other names. A type that becomes "" is left out."""
        types = np.array([renames.get(type_, type_) for type_ in self.type.tolist()], dtype=np.str_)
        return replace(self, type=types).where(types != "") if renames else self

    def where(self, keep: Mask) -> "MentionTable":
        places = self.sentence[keep], self.first[keep], self.last[keep]
        is_ragged = None if self.is_ragged is None else self.is_ragged[keep]
        return MentionTable(*places, self.type[keep], self.score[keep], is_ragged)

    def thresholded(self, thresholds: Mapping[str, float]) -> "MentionTable":
        """Drop the mentions that score under their type's threshold. No score counts as 0."""
        dropped = np.zeros(len(self), dtype=bool)
        for type_, threshold in thresholds.items():
            dropped |= (self.type == type_) & (np.nan_to_num(self.score) < threshold)
        return self.where(~dropped)

    def rows_in(self, sentence: int) -> range:
        start, stop = np.searchsorted(self.sentence, [sentence, sentence + 1])
        return range(start, stop)

    def mention(self, row: int) -> Mention:
        score = None if np.isnan(self.score[row]) else float(self.score[row])
        return Mention(int(self.first[row]), int(self.last[row]), str(self.type[row]), score)

    def onto(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give the same sentences with these mentions in place of their own."""
        scores = [None if math.isnan(score) else score for score in self.score.tolist()]
        columns = self.first.tolist(), self.last.tolist(), self.type.tolist(), scores
        mentions = list(map(Mention, *columns, self.ragged.tolist()))
        starts = np.searchsorted(self.sentence, np.arange(len(sentences) + 1)).tolist()
        return [
            replace(s, mentions=tuple(mentions[start:stop])) if start < stop or s.mentions else s
            for s, (start, stop) in zip(sentences, pairwise(starts), strict=True)
        ]
