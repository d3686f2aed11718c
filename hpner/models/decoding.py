"""Encode sentences once, then decode them at any costs and bias."""

from collections.abc import Collection
from typing import Any, Protocol

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from hpner.corpus.table import MentionTable
from hpner.models.config import Scoring
from hpner.models.costs import Costs
from hpner.models.network import Network, Reading
from hpner.structs import Edges, Lattice, Segmentation


class Decodes(Protocol):
    """Gives some text's mentions at any settings. `scored` may name the only types to score."""

    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
    ) -> MentionTable: ...


class Decoder:
    """Holds a network's reading of some text. Safe to call from several threads."""

    @torch.no_grad()
    def __init__(self, network: Network, text: Any) -> None:
        """`text` is what the network's `index` returned."""
        self._network, self._reading = network.eval(), network.read(text)
        self._packing = self._reading.packing

    @torch.no_grad()
    def lattice(self, costs: Costs | None, o_bias: float) -> Lattice:
        reading = self._reading
        scores, transitions = reading.scores, reading.transitions
        if costs and not costs.are_neutral:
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
        path = lattice.best_path()
        labels, widths = (column.cpu().numpy() for column in path)
        first, last = network.structure.mention_edges(labels, widths)
        types = np.array(network.config.types)[network.structure.label_types[labels[first]]]
        unscored = np.full(len(first), np.nan)
        table = MentionTable.of_tokens(packing.offsets, first, last, types, unscored)
        needed = np.isin(types, list(network.config.types if scored is None else scored))
        if needed.any():
            scoring = scoring or network.scoring
            scores = self.marginals(table.where(needed), lattice, path, scoring)
            # Rounded here, so that a threshold acts on the very score that is printed.
            table.score[needed] = scores.cpu().numpy().round(6)
        return table

    def marginals(
        self,
        mentions: MentionTable,
        whole: Lattice,
        path: Segmentation,
        scoring: Scoring,
    ) -> Float[Tensor, " mention"]:
        """Of some mentions of a path, from only the sentences that hold them."""
        sentences, places = np.unique(mentions.sentence, return_inverse=True)
        packing = self._packing.take(sentences)
        tokens = packing.tensor(self._packing.tokens_of(sentences))
        scores, edges = whole.scores.index_select(0, tokens), whole.edges
        edges = edges and Edges(edges.scores.index_select(0, tokens), edges.columns)
        lattice = self._network.lattice(Reading(packing, scores, whole.transitions, edges), scoring)
        bounds = (
            packing.tensor(packing.offsets[places] + e) for e in (mentions.first, mentions.last)
        )
        return lattice.run_marginals(path.take(tokens), *bounds)
