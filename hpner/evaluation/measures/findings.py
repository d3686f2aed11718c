"""What became of every predicted mention, and of every gold mention that was not found."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hpner.text.mention_table import MentionTable
from hpner.text.tokens import Ints, Mask

MentionKey = tuple[int, int, int, str]  # sentence, first token, length and type


class Kind(IntEnum):
    CORRECT = 0
    WRONG_TYPE = 1
    SPAN_TOO_LONG = 2
    SPAN_TOO_SHORT = 3
    SPAN_SHIFTED = 4
    WRONG_TYPE_AND_SPAN = 5
    SPURIOUS = 6
    OVERLAPPED = 7
    MISSED = 8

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
    Kind.OVERLAPPED: "a gold mention that only false ones overlap",
    Kind.MISSED: "a gold mention that nothing overlaps",
}

FALSE_POSITIVES = tuple(kind for kind in Kind if Kind.CORRECT < kind <= Kind.SPURIOUS)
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
    """

    kind: Ints
    sentence: Ints
    first: Ints
    length: Ints
    type: NDArray[np.str_]
    gold_type: NDArray[np.str_]
    score: NDArray[np.float64]

    def where(self, keep: NDArray[np.bool_]) -> "Findings":
        rows = np.flatnonzero(keep)
        return Findings(*(getattr(self, column.name).take(rows) for column in fields(self)))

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
        return self.kind <= Kind.SPURIOUS

    def of_kinds(self, kinds: tuple[Kind, ...]) -> "Findings":
        return self.where(np.isin(self.kind, kinds))

    def mention_keys(self) -> list[MentionKey]:
        columns = self.sentence, self.first, self.length, self.type
        return list(zip(*(column.tolist() for column in columns), strict=True))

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
    """Judge each mention. As in conlleval, a right one has a gold one's edges and type."""
    rows, partners = _overlaps(gold, predicted)
    is_overlapped = np.zeros(len(gold), dtype=bool)
    is_overlapped[partners] = True
    rows, partners = _closest(gold, predicted, rows, partners)

    kind = np.full(len(predicted), Kind.SPURIOUS, dtype=np.int64)
    kind[rows] = _kinds(gold, predicted, rows, partners)
    gold_type = np.zeros(len(predicted), dtype=gold.type.dtype)
    gold_type[rows] = gold.type[partners]
    is_unfound = np.ones(len(gold), dtype=bool)
    is_unfound[partners[kind[rows] == Kind.CORRECT]] = False
    unfound = gold.where(is_unfound)
    unfound_kind = np.where(is_overlapped[is_unfound], Kind.OVERLAPPED, Kind.MISSED)
    return Findings(
        np.concatenate([kind, unfound_kind]),
        np.concatenate([predicted.sentence, unfound.sentence]),
        np.concatenate([predicted.first, unfound.first]),
        np.concatenate([predicted.length, unfound.length]),
        np.concatenate([predicted.type, unfound.type]),
        np.concatenate([gold_type, unfound.type]),
        np.concatenate([predicted.score, np.full(len(unfound), np.nan)]),
    )


def _overlaps(gold: MentionTable, predicted: MentionTable) -> tuple[Ints, Ints]:
    """Find every pair of a predicted row and a gold row that share a token."""

    def place(table: MentionTable, token: Ints) -> Ints:
        return table.sentence << 32 | token

    start = np.searchsorted(place(gold, gold.last), place(predicted, predicted.first))
    stop = np.searchsorted(place(gold, gold.first), place(predicted, predicted.last), "right")
    counts = stop - start
    rows = np.repeat(np.arange(len(predicted)), counts)
    return rows, np.arange(len(rows)) + np.repeat(stop - np.cumsum(counts), counts)


def _closest(
    gold: MentionTable, predicted: MentionTable, rows: Ints, partners: Ints
) -> tuple[Ints, Ints]:
    """Keep one partner for each row: of its type if there is one, then sharing most tokens."""
    first = np.maximum(predicted.first[rows], gold.first[partners])
    last = np.minimum(predicted.last[rows], gold.last[partners])
    order = np.lexsort((first - last, predicted.type[rows] != gold.type[partners], rows))
    best = order[np.diff(rows[order], prepend=-1) > 0]
    return rows[best], partners[best]


def _kinds(gold: MentionTable, predicted: MentionTable, rows: Ints, partners: Ints) -> Ints:
    extra_before = gold.first[partners] - predicted.first[rows]
    extra_after = predicted.last[rows] - gold.last[partners]
    same_tokens = (extra_before == 0) & (extra_after == 0)
    same_span = same_tokens & ~predicted.ragged[rows] & ~gold.ragged[partners]
    same_type = predicted.type[rows] == gold.type[partners]
    tests = {
        Kind.CORRECT: same_span & same_type,
        Kind.WRONG_TYPE: same_span,
        Kind.WRONG_TYPE_AND_SPAN: ~same_type,
        Kind.SPAN_TOO_LONG: (extra_before >= 0) & (extra_after >= 0) & ~same_tokens,
        Kind.SPAN_TOO_SHORT: (extra_before <= 0) & (extra_after <= 0),
    }
    return np.select(list(tests.values()), list(tests), Kind.SPAN_SHIFTED)
