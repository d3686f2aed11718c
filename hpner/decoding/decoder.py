"""Decode a network's scores, as numpy arrays or as tensors, at any costs and bias."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from hpner.decoding.costs import MISSED_COST_RANGE, OTHER_COST_RANGE, TARGET_COST_RANGE, Costs
from hpner.decoding.decodes import Scores, Types
from hpner.decoding.scoring import Scoring
from hpner.decoding.shifts import Shifts, at_costs
from hpner.decoding.structures import Structure, type_indices
from hpner.structs import Edges, Lattice, Packing, Segmentation
from hpner.structs.arrays import Array, library, take_rows, to_numpy
from hpner.structs.cpu import FOR_NUMPY
from hpner.structs.packing import Ints
from hpner.system.errors import on_a_gpu
from hpner.text.mention_table import MentionTable

_EXTREME_COSTS = list(product(TARGET_COST_RANGE, OTHER_COST_RANGE, MISSED_COST_RANGE))
_DECODES_BEFORE_NARROWING = 2  # so that one decode, as in tagging, never pays for it


def expect_much_decoding() -> None:
    """Have this process decode in the way that is the fastest, though it is slow to start."""
    FOR_NUMPY.expect_much_work()


class Reading(NamedTuple):
    """Some text's scores at neutral costs. `shifts` gives how a target's costs move them.

    With bounds, the columns of `scores` are each label's inside, then begin, then end scores.
    """

    packing: Packing
    scores: Float[Array, "token label"]
    transitions: Float[Array, "label+1 label+1"]
    edges: Edges | None = None
    shifts: Callable[[str], Shifts] | None = None

    def lattice(self, max_widths: tuple[int, ...], forbidden: Array) -> Lattice:
        """Give the lattice of these scores, without the transitions that `forbidden` marks."""
        labels = len(max_widths)
        scores, bounds = self.scores, None
        if scores.shape[1] > labels:
            scores, bounds = scores[:, :labels], scores[:, labels:].reshape(-1, 2, labels)
        transitions = library(scores).where(forbidden, -math.inf, self.transitions)
        return Lattice(scores, transitions, max_widths, self.packing, self.edges, bounds)

    def of_sentences(self, sentences: Ints, target: str) -> "Reading":
        """Keep some sentences, and the shifts of one target alone."""
        assert self.shifts and not self.edges, "no network with costs has edges"
        tokens = self.packing.tensor(self.packing.tokens_of(sentences))
        shifts = self.shifts(target)
        kept = shifts._replace(scores=shifts.scores[:, tokens])
        scores = take_rows(self.scores, tokens)
        return Reading(self.packing.take(sentences), scores, self.transitions, None, lambda _: kept)


class _Drag(NamedTuple):
    """What stays the same while one target's costs are dragged."""

    target: str
    o_bias: float
    scored: frozenset[str]


class _Narrowed(NamedTuple):
    """A `decoder` of the `sentences` that a drag can change, and the mentions of the rest."""

    decoder: "Decoder"
    sentences: Ints
    settled: MentionTable


class Decoder:
    """A reading of some text, which gives scored mentions. Several threads may call it at once."""

    def __init__(
        self, reading: Reading, structure: Structure, types: Sequence[str], scoring: Scoring
    ) -> None:
        # It keeps the latest target's shifts, so that a drag of its costs is a weighted sum.
        self._shifts = reading.shifts and lru_cache(maxsize=1)(reading.shifts)
        self._reading = reading = reading._replace(shifts=self._shifts)
        self._structure = structure
        self._types = list(types)
        self._scoring = scoring
        # It keeps the latest lattice, since a pool decodes and then scores at the same settings.
        self.lattice = lru_cache(maxsize=1)(partial(_lattice_at, reading, structure, self._types))
        self._latest_drag: tuple[_Drag | None, int, _Narrowed | None] = None, 0, None
        self._narrowing = threading.Lock()

    @on_a_gpu()
    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Types = None,
        scoring: Scoring | None = None,
    ) -> MentionTable:
        """Give the best path's mentions, each scored by its marginal.

        Scores take most of the time, so `scored` can name the only types that need them.
        """
        narrowed = None
        if costs and costs.target in self._types and scored:
            narrowed = self._narrowed_for(_Drag(costs.target, o_bias, frozenset(scored)))
        if not narrowed:
            return self._decode(costs, o_bias, scored, scoring)
        found = narrowed.decoder._decode(costs, o_bias, scored, scoring)
        found = replace(found, sentence=narrowed.sentences[found.sentence])
        return MentionTable.interleaved([found, narrowed.settled])

    def _decode(
        self, costs: Costs | None, o_bias: float, scored: Types, scoring: Scoring | None = None
    ) -> MentionTable:
        lattice = self.lattice(costs, o_bias)
        labels, widths = map(to_numpy, lattice.best_path())
        first, last = self._structure.mention_edges(labels, widths)
        types = np.array(self._types)[self._structure.label_types[labels[first]]]
        unscored = np.full(len(first), np.nan)
        table = MentionTable.of_tokens(lattice.packing.offsets, first, last, types, unscored)
        needed = np.isin(types, list(self._types if scored is None else scored))
        if needed.any():
            scores = self.marginals(table.where(needed), lattice, scoring or self._scoring)
            # Rounded here, so that a threshold acts on the very score that is printed.
            table.score[needed] = to_numpy(scores).round(6)
        return table

    @on_a_gpu()
    def scores_of(self, candidates: MentionTable, costs: Costs | None, o_bias: float) -> Scores:
        is_known = type_indices(candidates.type, self._types) >= 0
        scores = np.where(is_known, 0.0, np.nan)
        possible = is_known & (candidates.length <= self._structure.longest_mention)
        if possible.any():
            lattice = self.lattice(costs, o_bias)
            marginals = self.marginals(candidates.where(possible), lattice, self._scoring)
            scores[possible] = to_numpy(marginals)
        return scores

    def marginals(self, mentions: MentionTable, lattice: Lattice, scoring: Scoring) -> Array:
        packing = lattice.packing
        if (scoring.temperature, scoring.split_penalty) != (1, 0):
            repeats = np.eye(len(lattice.transitions), dtype=np.float32)
            repeats[0, 0] = repeats[-1, -1] = 0  # neither O nor the sentence's edge is penalized
            shifts = packing.tensor(-scoring.split_penalty * repeats)
            lattice = lattice.tempered(scoring.temperature, shifts)
        paths = self._structure.paths(type_indices(mentions.type, self._types), mentions.length)
        runs = Segmentation(*map(packing.tensor, paths))
        firsts = packing.offsets[mentions.sentence] + mentions.first
        return lattice.run_marginals(firsts, mentions.length, runs)

    @on_a_gpu()
    def expect_drag(self, target: str, o_bias: float, scored: frozenset[str]) -> None:
        """Get ready now for many decodes that differ only in the costs on one type."""
        if target in self._types:
            self._narrowed_for(_Drag(target, o_bias, scored), is_expected=True)

    def _narrowed_for(self, drag: _Drag, *, is_expected: bool = False) -> _Narrowed | None:
        """Count a decode, and narrow the text once enough in a row differ only in their costs."""
        with self._narrowing:
            latest, decodes, narrowed = self._latest_drag
            if drag != latest:
                decodes, narrowed = 0, None
            if is_expected:
                decodes = max(decodes, _DECODES_BEFORE_NARROWING)
            if decodes == _DECODES_BEFORE_NARROWING:
                narrowed = self._narrow(drag)
            self._latest_drag = drag, decodes + 1, narrowed
        return narrowed

    def _narrow(self, drag: _Drag) -> _Narrowed | None:
        """Set aside the sentences that need no score, and whose best path no costs can change.

        A path's score is linear in the costs' weights. So a path that is the best at every extreme
        of the costs is the best at all costs between them.
        """
        neutral = self._decode(None, drag.o_bias, scored=())
        can_change = np.zeros(len(self._reading.packing.lengths), dtype=bool)
        can_change[neutral.sentence[np.isin(neutral.type, list(drag.scored))]] = True
        for extreme in _EXTREME_COSTS:
            moved = self._decode(Costs(drag.target, *extreme), drag.o_bias, scored=())
            can_change[moved.sentence[moved.rows_among(neutral) < 0]] = True
            can_change[neutral.sentence[neutral.rows_among(moved) < 0]] = True
        if not can_change.any():
            return None
        sentences = np.flatnonzero(can_change)
        reading = self._reading.of_sentences(sentences, drag.target)
        assert self._shifts
        self._shifts.cache_clear()  # the whole text's are large, and the drag needs them no more
        self.lattice.cache_clear()
        decoder = Decoder(reading, self._structure, self._types, self._scoring)
        return _Narrowed(decoder, sentences, neutral.where(~can_change[neutral.sentence]))


def _lattice_at(
    reading: Reading, structure: Structure, types: Sequence[str], costs: Costs | None, o_bias: float
) -> Lattice:
    scores, transitions = reading.scores, reading.transitions
    if costs and not costs.are_neutral and costs.target in types:
        if reading.shifts is None:
            raise ValueError("this network takes no costs")
        shifts = reading.shifts(costs.target)
        scores = at_costs(scores, shifts.scores, costs)
        transitions = at_costs(transitions, shifts.transitions, costs)
    if o_bias:
        scores = library(scores).asarray(scores, copy=True)
        scores[:, 0] += float(o_bias)
    reading = reading._replace(scores=scores, transitions=transitions)
    return reading.lattice(structure.max_widths, reading.packing.tensor(~structure.allowed))
