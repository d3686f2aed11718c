"""Scored mentions: the table in which every model ends and from which all analysis starts."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from hpner.text.sentences import Invented, Mention, Sentence
from hpner.text.tokens import Ints, Mask

Strings = NDArray[np.str_]
LongStrings = NDArray[np.object_]  # in `Strings`, every row takes the room of the longest

_ROWS_SAMPLED = 200  # they mostly hold every type
NO_TOKENS = (0, -1)  # the first and last token of an invented string


def numbered(types: Strings) -> tuple[Strings, Ints]:
    """Give the distinct types, and each row's number. Sorting all rows would take far longer."""
    distinct = np.array(sorted(set(types[:_ROWS_SAMPLED].tolist())), dtype=types.dtype)
    numbers = distinct.searchsorted(types)
    unlisted = types[distinct.take(numbers, mode="clip") != types]
    if len(unlisted):
        distinct = np.array(sorted({*distinct.tolist(), *unlisted.tolist()}), dtype=types.dtype)
        numbers = distinct.searchsorted(types)
    return distinct, numbers


@dataclass(frozen=True, eq=False)
class MentionTable:
    """Mentions in text order, one a row. They may overlap.

    A mention from text that was split otherwise `is_ragged` if it ends inside one of these tokens,
    or beyond its sentence. It then stands for the tokens that it touches, and is never right.

    A string that a system `invented` is a row with no tokens, at the start of its sentence. So it
    overlaps nothing, and is known by its sentence, its type and its string.
    """

    sentence: Ints
    first: Ints
    last: Ints
    type: Strings
    score: NDArray[np.float64]  # NaN where there is none
    is_ragged: Mask | None = None
    invented: LongStrings | None = None  # "" for a mention that is in the text

    @classmethod
    def of_tokens(
        cls, offsets: Ints, first: Ints, last: Ints, types: Strings, scores: NDArray[np.float64]
    ) -> "MentionTable":
        """Build it from places along all tokens. `offsets` are where the sentences start."""
        sentence = np.searchsorted(offsets, first, side="right") - 1
        return cls(sentence, first - offsets[sentence], last - offsets[sentence], types, scores)

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "MentionTable":
        rows: list[Mention] = []
        strings: dict[int, str] = {}
        stops = []
        for sentence in sentences:
            for each in sentence.invented:
                strings[len(rows)] = each.text
                rows.append(Mention(*NO_TOKENS, each.type, each.score))
            rows += sentence.mentions
            stops.append(len(rows))
        is_ragged = np.array([m.is_ragged for m in rows], dtype=bool)
        invented = None
        if strings:
            invented = np.array([strings.get(row, "") for row in range(len(rows))], dtype=object)
        return cls(
            np.array(stops).searchsorted(np.arange(len(rows)), side="right"),
            np.array([m.first for m in rows], dtype=np.int64),
            np.array([m.last for m in rows], dtype=np.int64),
            np.array([m.type for m in rows], dtype=np.str_),
            np.array([math.nan if m.score is None else m.score for m in rows], dtype=np.float64),
            is_ragged if is_ragged.any() else None,
            invented,
        )

    @classmethod
    def union(cls, tables: Sequence["MentionTable"]) -> "MentionTable":
        """Give each of the tables' mentions once, unscored. These may overlap."""
        joined = cls._joined(tables)
        order, is_new = joined._sorted_rows()
        distinct = joined.take(order[is_new])
        return replace(distinct, score=np.full(len(distinct), np.nan))

    @classmethod
    def end_to_end(cls, tables: Sequence["MentionTable"], sizes: Sequence[int]) -> "MentionTable":
        """Join the tables of texts that follow one another, and have so many sentences each."""
        starts = zip(tables, accumulate(sizes, initial=0), strict=False)
        return cls._joined([replace(t, sentence=start + t.sentence) for t, start in starts])

    @classmethod
    def interleaved(cls, tables: Sequence["MentionTable"]) -> "MentionTable":
        """Join tables of one text, of which no two have a mention in the same sentence."""
        joined = cls._joined(tables)
        return joined.take(np.argsort(joined.sentence, kind="stable"))

    @classmethod
    def _joined(cls, tables: Sequence["MentionTable"]) -> "MentionTable":
        columns = [(t.sentence, t.first, t.last, t.type, t.score) for t in tables]
        joined = cls(*map(np.concatenate, zip(*columns, strict=True)))
        if any(table.is_ragged is not None for table in tables):
            joined = replace(joined, is_ragged=np.concatenate([t.ragged for t in tables]))
        if any(table.invented is not None for table in tables):
            joined = replace(joined, invented=np.concatenate([t.strings for t in tables]))
        return joined

    def distinct(self) -> "MentionTable":
        """Put the mentions in text order, each once and with its highest score.

        Ragged ones all stay, since two on the same tokens may differ in their characters.
        """
        if (np.diff(self.starts) > 0).all():
            return self
        best_first = self.take(np.argsort(-self.score, kind="stable"))
        order, is_new = best_first._sorted_rows()
        return best_first.take(order[is_new | best_first.ragged[order]])

    def _sorted_rows(self) -> tuple[Ints, Mask]:
        """Give the rows in text order, and say of each whether it differs from the one before."""
        keys = [self.sentence, self.first, self.last, numbered(self.type)[1]]
        if self.is_ragged is not None:
            keys.append(self.is_ragged.astype(np.int64))
        if self.invented is not None:
            keys.append(np.unique(self.invented, return_inverse=True)[1])
        columns = np.vstack(keys)
        order = np.lexsort(columns[::-1])
        return order, np.asarray(np.diff(columns[:, order], prepend=-1).any(axis=0))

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
    def is_invented(self) -> Mask:
        return self.last < self.first

    @property
    def strings(self) -> LongStrings:
        """Each row's invented string, or ""."""
        return np.full(len(self), "", dtype=object) if self.invented is None else self.invented

    @property
    def in_text(self) -> "MentionTable":
        """The mentions, without the invented strings."""
        if self.invented is None:
            return self
        return replace(self.where(~self.is_invented), invented=None)

    @property
    def has_scores(self) -> bool:
        return not np.isnan(self.score).any()

    @property
    def starts(self) -> Ints:
        """A number for each row's sentence and first token, which rises through the text."""
        return (self.sentence << 32) + self.first

    def rows_among(self, other: "MentionTable") -> Ints:
        """Find each mention's row in another table. -1 is none."""
        found = np.full(len(self), -1)
        if not len(other):
            return found
        # Several of the other's may start at one token. Each round tries the next of them.
        our_starts, their_starts = self.starts, other.starts
        ours = np.flatnonzero(~self.is_invented)
        theirs = their_starts.searchsorted(our_starts[ours])
        their_starts = np.append(their_starts, -1)
        while len(ours):
            starts_alike = their_starts[theirs] == our_starts[ours]
            ours, theirs = ours[starts_alike], theirs[starts_alike]
            is_same = self.last[ours] == other.last[theirs]
            is_same &= self.type.take(ours) == other.type.take(theirs)
            is_same &= self.ragged[ours] == other.ragged[theirs]
            found[ours[is_same]] = theirs[is_same]
            ours, theirs = ours[~is_same], theirs[~is_same] + 1
        their_invented = {key: row for row, key in other._invented_keys().items()}
        for row, key in self._invented_keys().items():
            found[row] = their_invented.get(key, -1)
        return found

    def _invented_keys(self) -> dict[int, tuple[int, str, str]]:
        """Give the sentence, type and string of each row that is invented."""
        if self.invented is None:
            return {}
        rows = np.flatnonzero(self.is_invented)
        columns = self.sentence[rows].tolist(), self.type[rows].tolist(), self.invented[rows]
        return dict(zip(rows.tolist(), zip(*columns, strict=True), strict=True))

    def renamed(self, renames: Mapping[str, str | None]) -> "MentionTable":
        """Give types other names. One that becomes "" or None is left out.

        Mentions that become the same are then one.
        """
        if not renames:
            return self
        old, numbers = numbered(self.type)
        new = [(renames[t] or "").strip() if t in renames else t for t in old.tolist()]
        types = np.array(new, dtype=np.str_)[numbers]
        renamed = replace(self, type=types).where(types != "")
        kept = list(filter(None, new))
        return renamed.distinct() if len(set(kept)) < len(kept) else renamed

    def where(self, keep: Mask) -> "MentionTable":
        return self.take(np.flatnonzero(keep))

    def take(self, rows: Ints) -> "MentionTable":
        columns = {column.name: getattr(self, column.name) for column in fields(self)}
        return MentionTable(**{n: c.take(rows) for n, c in columns.items() if c is not None})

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
        """Give the same sentences with these mentions and strings in place of their own."""
        invented = defaultdict(list)
        for row, (index, type_, text) in self._invented_keys().items():
            invented[index].append(Invented(text, type_, self.mention(row).score))
        table = self.in_text
        scores = [None if math.isnan(score) else score for score in table.score.tolist()]
        columns = table.first.tolist(), table.last.tolist(), table.type.tolist(), scores
        mentions = list(map(Mention, *columns, table.ragged.tolist()))
        starts = np.searchsorted(table.sentence, np.arange(len(sentences) + 1)).tolist()
        result = list(sentences)
        for index, (start, stop) in enumerate(pairwise(starts)):
            sentence, strings = sentences[index], tuple(invented.get(index, ()))
            if start < stop or strings or sentence.mentions or sentence.invented:
                inside = tuple(mentions[start:stop])
                result[index] = replace(sentence, mentions=inside, invented=strings)
        return result
