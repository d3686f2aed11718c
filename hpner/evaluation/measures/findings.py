"""What became of every predicted mention, and of every gold mention that was not found."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.text.mention_table import LongStrings, MentionTable
from hpner.text.sentences import Sentence
from hpner.text.tokens import Ints, Mask

MentionKey = tuple[int, int, int, str, str]  # sentence, first token, length, type, invented string


class Kind(IntEnum):
    CORRECT = 0
    WRONG_TYPE = 1
    SPAN_TOO_LONG = 2
    SPAN_TOO_SHORT = 3
    SPAN_SHIFTED = 4
    WRONG_TYPE_AND_SPAN = 5
    SPURIOUS = 6
    INVENTED = 7
    OVERLAPPED = 8
    MISSED = 9

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Kind.CORRECT: "a gold mention's span and type",
    Kind.WRONG_TYPE: "a gold mention's span, with another type",
    Kind.SPAN_TOO_LONG: "contains a gold mention of its type",
    Kind.SPAN_TOO_SHORT: "lies inside a gold mention of its type",
    Kind.SPAN_SHIFTED: "overlaps a gold mention of its type in another way",
    Kind.WRONG_TYPE_AND_SPAN: "overlaps only gold mentions of other types",
    Kind.SPURIOUS: "overlaps no gold mention",
    Kind.INVENTED: "a string that is not in the text",
    Kind.OVERLAPPED: "a gold mention that a false one overlaps",
    Kind.MISSED: "a gold mention that no false one overlaps",
}

FALSE_POSITIVES = tuple(kind for kind in Kind if Kind.CORRECT < kind <= Kind.INVENTED)
FALSE_NEGATIVES = (Kind.OVERLAPPED, Kind.MISSED)
ERRORS = FALSE_POSITIVES + FALSE_NEGATIVES
CONFUSIONS = (Kind.WRONG_TYPE, Kind.WRONG_TYPE_AND_SPAN)


class Ranking(NamedTuple):
    """Predicted mentions, highest score first. A missing score counts as 0.

    No threshold can part equal scores, so one can fall only after each of `ends`.
    """

    score: NDArray[np.float64]
    sentence: Ints
    is_correct: NDArray[np.bool_]
    ends: Ints


@dataclass(frozen=True, eq=False)
class Findings:
    """The predicted mentions in text order, then the unfound gold ones.

    `gold_type` is the type of the gold mention that a row was judged against, or "" if none.
    An `invented` string has a length of 0.
    """

    kind: Ints
    sentence: Ints
    first: Ints
    length: Ints
    type: NDArray[np.str_]
    gold_type: NDArray[np.str_]
    score: NDArray[np.float64]
    invented: LongStrings | None = None

    def where(self, keep: NDArray[np.bool_]) -> "Findings":
        return self.take(np.flatnonzero(keep))

    def take(self, rows: Ints) -> "Findings":
        columns = (getattr(self, column.name) for column in fields(self))
        return Findings(*(column.take(rows) for column in columns if column is not None))

    def of_type(self, type_: str | None) -> "Findings":
        """Give one type's rows. None stands for all types, here and in every other measure."""
        if type_ is not None and type_ not in self._by_type:
            self._by_type[type_] = self.where(self.type == type_)
        return self if type_ is None else self._by_type[type_]

    @cached_property
    def _by_type(self) -> dict[str, "Findings"]:
        return {}

    @property
    def is_predicted(self) -> NDArray[np.bool_]:
        return self.kind <= Kind.INVENTED

    def of_kinds(self, kinds: tuple[Kind, ...]) -> "Findings":
        return self.where(self.is_of(kinds))

    def is_of(self, kinds: tuple[Kind, ...]) -> Mask:
        is_wanted = np.zeros(len(Kind), dtype=bool)  # as a table, since `np.isin` is slow to start
        is_wanted[list(kinds)] = True
        return is_wanted.take(self.kind)

    def mention_keys(self) -> list[MentionKey]:
        columns = self.sentence, self.first, self.length, self.type
        strings = [""] * len(self.kind) if self.invented is None else self.invented.tolist()
        return list(zip(*(column.tolist() for column in columns), strings, strict=True))

    def names(self, sentences: Sequence[Sentence]) -> list[tuple[str, ...]]:
        """Give each row's tokens. An invented string counts as one."""
        return [
            sentences[index].tokens[first : first + length] if length else (string,)
            for index, first, length, _, string in self.mention_keys()
        ]

    def among(self, other: "Findings") -> Mask:
        known = set(other.mention_keys())
        return np.array([key in known for key in self.mention_keys()], dtype=bool)

    def ranked(self) -> Ranking:
        rows = np.flatnonzero(self.is_predicted)
        scores = np.nan_to_num(self.score[rows])
        order = np.argsort(-scores, kind="stable")
        rows = rows[order]
        scores = scores[order]
        ends = np.flatnonzero(np.diff(scores, append=-np.inf) < 0)
        return Ranking(scores, self.sentence[rows], self.kind[rows] == Kind.CORRECT, ends)


def judge(gold: MentionTable, predicted: MentionTable) -> Findings:
    """Judge each mention. As in conlleval, a right one has a gold one's edges and type.

    The mentions of either side may overlap.
    """
    gold = gold.in_text
    matches = predicted.rows_among(gold)
    is_correct = (matches >= 0) & ~predicted.ragged
    kind = np.where(is_correct, Kind.CORRECT, Kind.SPURIOUS)
    kind[predicted.is_invented] = Kind.INVENTED
    gold_type = np.zeros(len(predicted), dtype=gold.type.dtype)
    gold_type[is_correct] = gold.type.take(matches[is_correct])
    is_unfound = np.ones(len(gold), dtype=bool)
    is_unfound[matches[is_correct]] = False

    rows, partners = _overlaps(gold, predicted, np.flatnonzero(kind == Kind.SPURIOUS))
    is_overlapped = np.zeros(len(gold), dtype=bool)
    is_overlapped[partners] = True
    rows, partners = _closest(gold, predicted, rows, partners)
    kind[rows] = _false_kinds(gold, predicted, rows, partners)
    gold_type[rows] = gold.type[partners]

    unfound = gold.where(is_unfound)
    unfound_kind = np.where(is_overlapped[is_unfound], Kind.OVERLAPPED, Kind.MISSED)
    has_invented = predicted.invented is not None
    return Findings(
        np.concatenate([kind, unfound_kind]),
        np.concatenate([predicted.sentence, unfound.sentence]),
        np.concatenate([predicted.first, unfound.first]),
        np.concatenate([predicted.length, unfound.length]),
        np.concatenate([predicted.type, unfound.type]),
        np.concatenate([gold_type, unfound.type]),
        np.concatenate([predicted.score, np.full(len(unfound), np.nan)]),
        np.concatenate([predicted.strings, unfound.strings]) if has_invented else None,
    )


def _overlaps(gold: MentionTable, predicted: MentionTable, rows: Ints) -> tuple[Ints, Ints]:
    """Find every pair of one of these predicted rows and a gold row that share a token.

    Either the predicted one starts after the gold one and inside it, or the gold one starts
    inside the predicted one.
    """
    starts, gold_starts = predicted.starts[rows], gold.starts
    stops, gold_stops = starts + predicted.length[rows], gold_starts + gold.length
    earlier_gold, later = _starting_between(starts, gold_starts + 1, gold_stops)
    earlier, later_gold = _starting_between(gold_starts, starts, stops)
    return rows[np.concatenate([later, earlier])], np.concatenate([earlier_gold, later_gold])


def _starting_between(starts: Ints, lows: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Pair the number of each range with that of each of the sorted `starts` that lies in it."""
    ends = starts.searchsorted(stops)
    counts = ends - starts.searchsorted(lows)
    ranges = np.repeat(np.arange(len(lows)), counts)
    return ranges, np.arange(len(ranges)) + (ends - np.cumsum(counts))[ranges]


def _closest(
    gold: MentionTable, predicted: MentionTable, rows: Ints, partners: Ints
) -> tuple[Ints, Ints]:
    """Keep one partner for each row: on its tokens, else of its type, then sharing most tokens."""
    firsts = predicted.first[rows], gold.first[partners]
    lasts = predicted.last[rows], gold.last[partners]
    other_tokens = np.not_equal(*firsts) | np.not_equal(*lasts)
    other_type = predicted.type[rows] != gold.type[partners]
    order = np.lexsort((np.maximum(*firsts) - np.minimum(*lasts), other_type, other_tokens, rows))
    best = order[np.diff(rows[order], prepend=-1) > 0]
    return rows[best], partners[best]


def _false_kinds(gold: MentionTable, predicted: MentionTable, rows: Ints, partners: Ints) -> Ints:
    extra_before = gold.first[partners] - predicted.first[rows]
    extra_after = predicted.last[rows] - gold.last[partners]
    same_tokens = (extra_before == 0) & (extra_after == 0)
    tests = {
        Kind.WRONG_TYPE: same_tokens & ~predicted.ragged[rows] & ~gold.ragged[partners],
        Kind.WRONG_TYPE_AND_SPAN: predicted.type[rows] != gold.type[partners],
        Kind.SPAN_TOO_LONG: (extra_before >= 0) & (extra_after >= 0) & ~same_tokens,
        Kind.SPAN_TOO_SHORT: (extra_before <= 0) & (extra_after <= 0),
    }
    return np.select(list(tests.values()), list(tests), Kind.SPAN_SHIFTED)
