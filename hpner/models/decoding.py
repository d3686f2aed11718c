"""Encode sentences once, then decode them at any costs and bias."""

from collections.abc import Collection

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from hpner.corpus.table import MentionTable
from hpner.models.batches import IndexedText
from hpner.models.network import Network
from hpner.models.output import shifted
from hpner.models.settings import Costs
from hpner.structs import Packing, Segmentation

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
        self._latest_shifts: tuple[str, Tensor] | None = None

    @torch.no_grad()
    def token_scores(self, costs: Costs | None, o_bias: float) -> Float[Tensor, "token label"]:
        scores = self._neutral
        if costs and not costs.are_neutral:
            weights = scores.new_tensor([[costs.false_target, costs.other]])
            scores = shifted(scores, self._shifts(costs.target), weights)
        if o_bias:
            scores = scores.clone()
            scores[:, 0] += o_bias
        return scores

    @torch.no_grad()
    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
        temperature: float | None = None,
    ) -> MentionTable:
        """The best path's mentions, each scored by its marginal.

        Scores take most of the time, so `scored` can name the only types that need them.
        """
        network, packing = self._network, self._packing
        token_scores = self.token_scores(costs, o_bias)
        path = network.lattice(token_scores, packing).best_path()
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
            temperature = temperature or network.temperature
            scores = self.marginals(table.where(needed), token_scores, path, temperature)
            # Rounded here, so that a threshold acts on the very score that is printed.
            table.score[needed] = scores.cpu().numpy().round(6)
        return table

    def marginals(
        self,
        mentions: MentionTable,
        token_scores: Float[Tensor, "token label"],
        path: Segmentation,
        temperature: float,
    ) -> Float[Tensor, " mention"]:
        """Of some mentions of a path, from only the sentences that hold them."""
        sentences, places = np.unique(mentions.sentence, return_inverse=True)
        packing = Packing(self._packing.lengths[sentences], self._packing.device)
        tokens = packing.tensor(self._packing.tokens_of(sentences))
        lattice = self._network.lattice(token_scores.index_select(0, tokens), packing, temperature)
        edges = (
            packing.tensor(packing.offsets[places] + e) for e in (mentions.first, mentions.last)
        )
        return lattice.run_marginals(path.take(tokens), *edges)

    def _shifts(self, target: str) -> Float[Tensor, "token 2 label"]:
        if self._features is None:
            raise ValueError("this network takes no costs")
        latest = self._latest_shifts
        if latest is None or latest[0] != target:
            index = self._network.config.types.index(target)
            latest = self._latest_shifts = (
                target,
                self._network.output.shifts(self._features, index),
            )
        return latest[1]
