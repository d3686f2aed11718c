"""How mentions become a lattice's labels and back. Label 0 is always O."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hpner.structs.packing import Ints, ranges
from hpner.text.mention_table import MentionTable


class Structure(Protocol):
    label_types: Ints  # each label's type, and -1 for O
    max_widths: tuple[int, ...]
    longest_mention: float  # in tokens
    allowed: NDArray[np.bool_]  # transitions, with the sentence's edge as a last label

    def paths(self, types: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        """Give the labels and widths of some mentions' tokens, end to end."""

    def mention_edges(self, labels: Ints, widths: Ints) -> tuple[Ints, Ints]:
        """Find the first and last tokens of a path's mentions."""


class Chain:
    """BIOES tags, four to a type. Only well-formed sequences are allowed."""

    _BEGIN, _INSIDE, _END, _SINGLE = range(4)
    longest_mention = math.inf

    def __init__(self, type_count: int) -> None:
        self.label_types: Ints = np.array([-1, *np.repeat(range(type_count), 4)])
        self.max_widths: tuple[int, ...] = (1,) * len(self.label_types)
        roles = np.array([-1, *np.tile(range(4), type_count), -1])
        types = np.append(self.label_types, -1)
        leaves_open = np.isin(roles, [self._BEGIN, self._INSIDE])[:, None]
        continues = np.isin(roles, [self._INSIDE, self._END])
        self.allowed = np.where(leaves_open, continues & (types[:, None] == types), ~continues)
        self._starts = np.isin(roles, [self._BEGIN, self._SINGLE])
        self._ends = np.isin(roles, [self._END, self._SINGLE])

    def paths(self, types: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        places, are_last = _places(lengths)
        as_first = np.where(are_last, self._SINGLE, self._BEGIN)
        as_later = np.where(are_last, self._END, self._INSIDE)
        roles = np.where(places == 0, as_first, as_later)
        return 1 + 4 * np.repeat(types, lengths) + roles, np.ones_like(roles)

    def mention_edges(self, labels: Ints, widths: Ints) -> tuple[Ints, Ints]:
        return np.flatnonzero(self._starts[labels]), np.flatnonzero(self._ends[labels])


class BioTags:
    """BIO tags, two to a type, as a `Chain` whose B and S are one tag, and whose I and E another.

    The two have the same paths, so a model with BIO weights is decoded and scored as a chain.
    """

    def __init__(self, type_count: int) -> None:
        self.count = 1 + 2 * type_count
        begins = np.repeat(np.arange(1, self.count, 2), 4)
        tags = begins + np.tile([0, 1, 1, 0], type_count)
        # Each chain label's tag, and then the sentence's edge.
        self.of_label: Ints = np.array([0, *tags, self.count])
        sources, targets = np.nonzero(Chain(type_count).allowed)
        self.allowed = np.zeros((self.count + 1, self.count + 1), dtype=bool)
        self.allowed[self.of_label[sources], self.of_label[targets]] = True

    def of(self, mentions: MentionTable, types: Sequence[str], offsets: Ints) -> Ints:
        """Give each token's tag. `offsets` are where sentences start, and `types` are sorted."""
        tags = np.zeros(offsets[-1], dtype=np.int64)
        firsts = offsets[mentions.sentence] + mentions.first
        begins = 1 + 2 * np.searchsorted(types, mentions.type)
        tags[ranges(firsts, mentions.length)] = np.repeat(begins + 1, mentions.length)
        tags[firsts] = begins
        return tags


class SemiMarkov:
    """A structure with a segment for each mention, and one for each O token."""

    def __init__(self, type_count: int, max_width: int) -> None:
        self.label_types: Ints = np.arange(-1, type_count)
        self.max_widths: tuple[int, ...] = (1,) + (max_width,) * type_count
        self.longest_mention: float = max_width
        self.allowed = np.ones((type_count + 2, type_count + 2), dtype=bool)

    def paths(self, types: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        """Give the mentions' labels and widths. One that is over the cap is cut into several."""
        places, are_last = _places(lengths)
        cap = self.max_widths[1]
        widths = places % cap + 1
        return 1 + np.repeat(types, lengths), np.where(are_last | (widths == cap), widths, 0)

    def mention_edges(self, labels: Ints, widths: Ints) -> tuple[Ints, Ints]:
        last = np.flatnonzero((labels > 0) & (widths > 0))
        return last - widths[last] + 1, last


def _places(lengths: Ints) -> tuple[Ints, NDArray[np.bool_]]:
    """Give each token's place in its mention, and whether that is the last."""
    places = ranges(np.zeros_like(lengths), lengths)
    return places, places == np.repeat(lengths - 1, lengths)


def type_indices(types: NDArray[np.str_], known: Sequence[str]) -> Ints:
    """Give each type's place among the known ones, or -1."""
    indices = np.full(len(types), -1)
    for index, type_ in enumerate(known):
        indices[types == type_] = index
    return indices
