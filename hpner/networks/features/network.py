"""The feature models: a token's scores are sums of its features' weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor, nn
from torch.nn import functional

from hpner.decoding.decoder import Reading
from hpner.decoding.scoring import Scoring
from hpner.decoding.structures import BioTags
from hpner.networks.config import FeatureConfig, NetworkConfig
from hpner.networks.features.observations import NO_FEATURE, FeatureText, Observations, Rows
from hpner.networks.features.table import FeatureTable
from hpner.networks.network import Network
from hpner.structs import Edges
from hpner.structs.packing import ranges
from hpner.text.sentences import Sentence

_EDGE_SCORES_AT_ONCE = 1_000_000


class Parts(NamedTuple):
    """Views of one flat vector of weights, or of their gradients."""

    nodes: Float[Tensor, "row tag"]
    edges: Float[Tensor, " edge"]
    transitions: Float[Tensor, "tag+1 tag+1"]


class LinearNetwork(Network):
    def __init__(
        self, config: NetworkConfig, table: FeatureTable, scoring: Scoring | None = None
    ) -> None:
        super().__init__(config, scoring)
        assert isinstance(config.encoder, FeatureConfig)
        self.features = config.encoder
        self.table = table
        self.tags = BioTags(len(config.types))
        self.weights = nn.Parameter(torch.zeros(table.weight_count(self.tags.count)))
        self.edge_columns = np.full((self.tags.count, self.tags.count), -1)
        self.edge_columns[*table.pairs.T] = np.arange(len(table.pairs))

    def parts(self, flat: Tensor) -> Parts:
        tags, table = self.tags.count, self.table
        sizes = [len(table.keys) * tags, len(table.edge_pairs), (tags + 1) ** 2]
        nodes, edges, transitions = flat.split(sizes)
        return Parts(nodes.view(-1, tags), edges, transitions.view(tags + 1, -1))

    def index(self, sentences: Sequence[Sentence]) -> FeatureText:
        observations = Observations(sentences, self.features.templates, self.device)
        return observations.look_up(self.table.index)

    def read(self, text: FeatureText) -> Reading:
        by_tag = self.read_tags(text, self.weights)
        tags = self.tags.of_label
        labels = text.packing.tensor(tags)
        edges = by_tag.edges
        if edges:
            columns = self.edge_columns[np.ix_(tags[:-1], tags[:-1])]
            columns[~self.structure.allowed[:-1, :-1]] = -1
            edges = Edges(edges.scores, text.packing.tensor(columns))
        scores = by_tag.scores.index_select(1, labels[:-1])
        return Reading(text.packing, scores, by_tag.transitions[labels[:, None], labels], edges)

    def read_tags(self, text: FeatureText, weights: Tensor) -> Reading:
        """Score the BIO tags with some weights. `read` scores the chain's labels instead."""
        parts = self.parts(weights)
        columns = len(self.table.pairs)
        scores = _sums(text.rows, parts.nodes)
        edges = None
        if columns:
            step = max(1, _EDGE_SCORES_AT_ONCE // columns)
            edge_scores = scores.new_empty(len(scores), columns)
            for start in range(0, len(scores), step):
                chunk = slice(start, start + step)
                edge_scores[chunk] = self._edge_scores(text.rows[chunk], parts.edges)
            edges = Edges(edge_scores, text.packing.tensor(self.edge_columns))
        return Reading(text.packing, scores, parts.transitions, edges)

    def _edge_scores(self, rows: Rows, weights: Tensor) -> Float[Tensor, "token pair"]:
        """Sum each token's weights for pairs of tags. Only the rows in use are made dense."""
        table, device = self.table, weights.device
        is_used = np.zeros(len(table.keys), dtype=bool)
        is_used[rows] = is_used[NO_FEATURE] = True
        used = np.flatnonzero(is_used)
        renumbered = np.empty(len(is_used), dtype=np.int32)
        renumbered[used] = np.arange(len(used))
        counts = table.edge_counts[used]
        entries = ranges(table.edge_starts[used].astype(np.int64), counts)
        owners = np.repeat(np.arange(len(used)), counts)
        cells = owners * len(table.pairs) + table.edge_pairs[entries]
        dense = weights.new_zeros(len(used) * len(table.pairs))
        dense[torch.from_numpy(cells).to(device)] = weights[torch.from_numpy(entries).to(device)]
        return _sums(renumbered[rows], dense.view(len(used), -1))


def _sums(rows: Rows, weights: Float[Tensor, "row column"]) -> Float[Tensor, "token column"]:
    # The row of no feature stays zero, and torch is much faster with no padding index to check.
    skipped = NO_FEATURE if weights.requires_grad and torch.is_grad_enabled() else None
    chosen = torch.from_numpy(rows).to(weights.device)
    return functional.embedding_bag(chosen, weights, mode="sum", padding_idx=skipped)
