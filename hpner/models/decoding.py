"""Encode sentences once, then decode them at any costs and bias."""

from collections.abc import Collection

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from hpner.corpus.table import MentionTable
from hpner.models.batches import IndexedText
from hpner.models.config import Scoring
from hpner.models.costs import Costs
from hpner.models.network import Network
from hpner.models.output import shifted
from hpner.structs import Lattice, Packing, Segmentation

_TOKENS_PER_BATCH = 4_000


class Decoder:
    """Holds the encoder's output for some text. Safe to call from several threads."""

    @torch.no_grad()
    def __init__(self, network: Network, text: IndexedText) -> None:
        self._network, self._packing = network.eval(), text.packing
        features = torch.empty(
            text.packing.offsets[-1], network.encoder.size, device=network.device
        )
        # cuDNN's default TF32 would move scores in the third digit, and with the batch.
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            for group in text.groups(_TOKENS_PER_BATCH):
                tokens = text.packing.tensor(text.packing.tokens_of(group))
                features[tokens] = network.encoder(text.batch(group))
        self._neutral: Tensor = network.output.neutral(features)
        self._features = features if network.config.takes_costs else None
        self._latest_shifts: tuple[int, Tensor] | None = None

    @torch.no_grad()
    def lattice(self, costs: Costs | None, o_bias: float) -> Lattice:
        network, scores, transitions = self._network, self._neutral, None
        if costs and not costs.are_neutral:
            values, target = (
                scores.new_tensor(costs.values),
                network.config.types.index(costs.target),
            )
            scores = shifted(scores, self._shifts(target), values[None])
            transitions = network.transitions_at(target, values)
        if o_bias:
            scores = scores.clone()
            scores[:, 0] += o_bias
        return network.lattice(scores, self._packing, transitions)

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
        sentence = np.searchsorted(packing.offsets, first, side="right") - 1
        start = packing.offsets[sentence]
        types = np.array(network.config.types)[network.structure.label_types[labels[first]]]
        table = MentionTable(
            sentence, first - start, last - start, types, np.full(len(first), np.nan)
        )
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
        packing = Packing(self._packing.lengths[sentences], self._packing.device)
        tokens = packing.tensor(self._packing.tokens_of(sentences))
        scores = whole.scores.index_select(0, tokens)
        lattice = self._network.lattice(scores, packing, whole.transitions, scoring)
        edges = (
            packing.tensor(packing.offsets[places] + e) for e in (mentions.first, mentions.last)
        )
        return lattice.run_marginals(path.take(tokens), *edges)

    def _shifts(self, target: int) -> Float[Tensor, "token 3 label"]:
        if self._features is None:
            raise ValueError("this network takes no costs")
        latest = self._latest_shifts
        if latest is None or latest[0] != target:
            latest = target, self._network.output.shifts(self._features, target)
            self._latest_shifts = latest
        return latest[1]
