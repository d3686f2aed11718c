"""The mentions at each step of a drag, kept small, so that no step need be decoded twice."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.text.mention_table import MentionTable, numbered

_MOST_BYTES = 100_000_000
_BYTES_OF_AN_ENTRY = 2_000  # apart from its arrays
_SCORE_DIGITS = 6


class _SmallTable:
    """A table in about a tenth of its bytes."""

    def __init__(self, table: MentionTable) -> None:
        self._types, type_numbers = numbered(table.type)
        steps = np.diff(table.sentence, prepend=0)
        self._wholes = list(map(_narrowed, (steps, table.first, table.length, type_numbers)))
        has_score = ~np.isnan(table.score)
        self._has_score = np.packbits(has_score)
        scores = table.score[has_score]
        short = scores.astype(np.float32)
        self._scores = short if np.array_equal(_widened(short), scores) else scores
        self._rest = table.is_ragged, table.invented
        arrays = [*self._wholes, self._has_score, self._scores, *self._rest]
        self.size = _BYTES_OF_AN_ENTRY + sum(each.nbytes for each in arrays if each is not None)

    def table(self) -> MentionTable:
        steps, first, length, type_numbers = (each.astype(np.int64) for each in self._wholes)
        scores = np.full(len(first), np.nan)
        scores[np.unpackbits(self._has_score, count=len(first)).view(bool)] = _widened(self._scores)
        types = self._types.take(type_numbers)
        return MentionTable(steps.cumsum(), first, first + length - 1, types, scores, *self._rest)


class DraggedMentions:
    """The tables that were used last, up to a number of bytes. Threads may share it."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._tables: OrderedDict[Hashable, _SmallTable] = OrderedDict()
        self._room = most_bytes
        self._lock = threading.Lock()

    def get(self, key: Hashable, find: Callable[[], MentionTable]) -> MentionTable:
        with self._lock:
            if key in self._tables:
                self._tables.move_to_end(key)
                return self._tables[key].table()
        table = find()
        small = _SmallTable(table)
        with self._lock:
            if self._tables.setdefault(key, small) is small:
                self._room -= small.size
            while self._room < 0:
                self._room += self._tables.popitem(last=False)[1].size
        return table


def _narrowed(wholes: NDArray[np.int64]) -> NDArray[Any]:
    return wholes.astype(np.min_scalar_type(wholes.max(initial=0)))


def _widened(scores: NDArray[Any]) -> NDArray[np.float64]:
    """Give back scores that were rounded before they were stored in 32 bits."""
    return scores.astype(np.float64).round(_SCORE_DIGITS) if scores.dtype == np.float32 else scores
