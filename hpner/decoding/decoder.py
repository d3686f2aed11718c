"""Encode sentences once, then decode them at any costs and bias."""

from collections.abc import Collection
from typing import Any

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor

from hpner.decoding.costs import Costs
from hpner.networks.config import Scoring
from hpner.networks.network import Network
from hpner.structs import Lattice, Segmentation
from hpner.text.mention_table import MentionTable


class Decoder:
    """Holds a network's reading of some text. Safe to call from several threads."""

    @torch.no_grad()
    def __init__(self, network: Network, text: Any) -> None:
        """`text` is what the network's `index` returned."""
        self._network = network.eval()
        self._reading = network.read(text)
        self._packing = self._reading.packing
        self._latest: tuple[object, Lattice] | None = None

    def lattice(self, costs: Costs | None, o_bias: float) -> Lattice:
        """The latest is kept, since a pool decodes and then scores at the same settings."""
        if (latest := self._latest) is None or latest[0] != (costs, o_bias):
            latest = self._latest = (costs, o_bias), self._built(costs, o_bias)
        return latest[1]

    @torch.no_grad()
    def _built(self, costs: Costs | None, o_bias: float) -> Lattice:
        reading = self._reading
        scores, transitions = reading.scores, reading.transitions
        if costs and not costs.are_neutral and costs.target in self._network.config.types:
            if reading.at_costs is None:
                raise ValueError("this network takes no costs")
            scores, transitions = reading.at_costs(costs)
        if o_bias:
            scores = scores.clone()
            scores[:, 0] += o_bias
        return self._network.lattice(reading._replace(scores=scores, transitions=transitions))

    @torch.no_grad()
    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
        scoring: Scoring | None = None,
    ) -> MentionTable:
        """The best path's mentions, each scored by its marginal.

        Scores take most of the time, so `scored` can name the only types that need them.
        """
        network, packing = self._network, self._packing
        lattice = self.lattice(costs, o_bias)
        labels, widths = (column.cpu().numpy() for column in lattice.best_path())
        first, last = network.structure.mention_edges(labels, widths)
        types = np.array(network.config.types)[network.structure.label_types[labels[first]]]
        unscored = np.full(len(first), np.nan)
        table = MentionTable.of_tokens(packing.offsets, first, last, types, unscored)
        needed = np.isin(types, list(network.config.types if scored is None else scored))
        if needed.any():
            scores = self.marginals(table.where(needed), lattice, scoring or network.scoring)
            # Rounded here, so that a threshold acts on the very score that is printed.
            table.score[needed] = scores.cpu().numpy().round(6)
        return table

    @torch.no_grad()
    def scores_of(
        self, candidates: MentionTable, costs: Costs | None, o_bias: float
    ) -> NDArray[np.float64]:
        network = self._network
        possible = network.type_indices(candidates.type) >= 0
        scores = np.where(possible, 0.0, np.nan)
        if network.config.structure == "semi-markov":
            possible &= candidates.length <= network.config.max_width
        if possible.any():
            lattice = self.lattice(costs, o_bias)
            found = self.marginals(candidates.where(possible), lattice, network.scoring)
            scores[possible] = found.cpu().numpy()
        return scores

    def marginals(
        self, mentions: MentionTable, lattice: Lattice, scoring: Scoring
    ) -> Float[Tensor, " mention"]:
        network, packing = self._network, self._packing
        if (scoring.temperature, scoring.split_penalty) != (1, 0):
            repeats = np.diag([0, *[1] * (len(lattice.transitions) - 2), 0])  # not O, nor the edge
            lattice = lattice.tempered(
                scoring.temperature, -scoring.split_penalty * packing.tensor(repeats)
            )
        runs = network.structure.paths(network.type_indices(mentions.type), mentions.length)
        firsts = packing.offsets[mentions.sentence] + mentions.first
        return lattice.run_marginals(
            firsts, mentions.length, Segmentation(*map(packing.tensor, runs))
        )
