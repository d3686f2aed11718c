"""Decode a network's scores, as numpy arrays or as tensors, at any costs and bias."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from hpner.decoding.costs import Costs
from hpner.decoding.decodes import Scores, Types
from hpner.decoding.scoring import Scoring
from hpner.decoding.structures import Structure, type_indices
from hpner.structs import Edges, Lattice, Packing, Segmentation
from hpner.structs.arrays import Array, library, to_numpy
from hpner.system.errors import on_a_gpu
from hpner.text.mention_table import MentionTable

AtCosts = Callable[[Costs], tuple[Array, Array]]


class Reading(NamedTuple):
    """Some text's scores at neutral costs. `at_costs` gives scores and transitions at others.

    With bounds, the columns of `scores` are each label's inside, then begin, then end scores.
    """

    packing: Packing
    scores: Float[Array, "token label"]
    transitions: Float[Array, "label+1 label+1"]
    edges: Edges | None = None
    at_costs: AtCosts | None = None

    def lattice(self, max_widths: tuple[int, ...], forbidden: Array) -> Lattice:
        """Give the lattice of these scores, without the transitions that `forbidden` marks."""
        labels = len(max_widths)
        scores, bounds = self.scores, None
        if scores.shape[1] > labels:
            scores, bounds = scores[:, :labels], scores[:, labels:].reshape(-1, 2, labels)
        transitions = library(scores).where(forbidden, -math.inf, self.transitions)
        return Lattice(scores, transitions, max_widths, self.packing, self.edges, bounds)


class Decoder:
    """A reading of some text, which gives scored mentions. Several threads may call it at once."""

    def __init__(
        self, reading: Reading, structure: Structure, types: Sequence[str], scoring: Scoring
    ) -> None:
        self._structure = structure
        self._types = list(types)
        self._scoring = scoring
        # It keeps the latest lattice, since a pool decodes and then scores at the same settings.
        self.lattice = lru_cache(maxsize=1)(partial(_lattice_at, reading, structure, self._types))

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


def _lattice_at(
    reading: Reading, structure: Structure, types: Sequence[str], costs: Costs | None, o_bias: float
) -> Lattice:
    scores, transitions = reading.scores, reading.transitions
    if costs and not costs.are_neutral and costs.target in types:
        if reading.at_costs is None:
            raise ValueError("this network takes no costs")
        scores, transitions = reading.at_costs(costs)
    if o_bias:
        scores = library(scores).asarray(scores, copy=True)
        scores[:, 0] += float(o_bias)
    reading = reading._replace(scores=scores, transitions=transitions)
    return reading.lattice(structure.max_widths, reading.packing.tensor(~structure.allowed))
