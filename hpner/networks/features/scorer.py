"""A feature model's scores: sums of its features' weights, as numpy arrays or as tensors."""

from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float

from hpner.decoding.decoder import Reading
from hpner.decoding.structures import BioTags, Chain
from hpner.networks.config import FeatureConfig, NetworkConfig
from hpner.networks.features.observations import NO_FEATURE, FeatureText, Rows
from hpner.networks.features.table import FeatureTable
from hpner.structs import Edges, Packing
from hpner.structs.arrays import Array, library, split, take_columns
from hpner.structs.packing import ranges

_EDGE_SCORES_AT_ONCE = 1_000_000


class Parts(NamedTuple):
    """Views of one flat vector of weights, or of their gradients."""

    nodes: Float[Array, "row tag"]
    edges: Float[Array, " edge"]
    transitions: Float[Array, "tag+1 tag+1"]


class FeatureScorer:
    """It knows where each weight lies in a flat vector of them, and holds none itself."""

    def __init__(self, config: NetworkConfig, table: FeatureTable) -> None:
        assert isinstance(config.encoder, FeatureConfig)
        self.features = config.encoder
        self.table = table
        self.tags = BioTags(len(config.types))
        self.edge_columns = np.full((self.tags.count, self.tags.count), -1)
        self.edge_columns[*table.pairs.T] = np.arange(len(table.pairs))
        self._is_allowed = Chain(len(config.types)).allowed[:-1, :-1]

    def parts(self, flat: Array) -> Parts:
        tags = self.tags.count
        sizes = [len(self.table.keys) * tags, len(self.table.edge_pairs), (tags + 1) ** 2]
        nodes, edges, transitions = split(flat, sizes)
        return Parts(nodes.reshape(-1, tags), edges, transitions.reshape(tags + 1, -1))

    def read_labels(self, text: FeatureText, weights: Array) -> Reading:
        """Score the chain's labels, each as its BIO tag."""
        by_tag = self.read_tags(text, weights)
        tags = self.tags.of_label
        labels = text.packing.tensor(tags)
        edges = by_tag.edges
        if edges:
            columns = self.edge_columns[np.ix_(tags[:-1], tags[:-1])]
            columns[~self._is_allowed] = -1
            edges = Edges(edges.scores, text.packing.tensor(columns))
        scores = take_columns(by_tag.scores, labels[:-1])
        return Reading(text.packing, scores, by_tag.transitions[labels[:, None], labels], edges)

    def read_tags(self, text: FeatureText, weights: Array) -> Reading:
        """Score the BIO tags."""
        parts = self.parts(weights)
        packing = text.packing
        columns = len(self.table.pairs)
        scores = _sums(packing.tensor(text.rows), parts.nodes)
        edges = None
        if columns:
            step = max(1, _EDGE_SCORES_AT_ONCE // columns)
            shape = len(scores), columns
            edge_scores = library(scores).empty(shape, dtype=scores.dtype, device=scores.device)
            for start in range(0, len(scores), step):
                chunk = slice(start, start + step)
                edge_scores[chunk] = self._edge_scores(text.rows[chunk], parts.edges, packing)
            edges = Edges(edge_scores, packing.tensor(self.edge_columns))
        return Reading(packing, scores, parts.transitions, edges)

    def _edge_scores(
        self, rows: Rows, weights: Array, packing: Packing
    ) -> Float[Array, "token pair"]:
        """Sum each token's weights for pairs of tags. Only the rows in use are made dense."""
        table = self.table
        is_used = np.zeros(len(table.keys), dtype=bool)
        is_used[rows] = is_used[NO_FEATURE] = True
        used = np.flatnonzero(is_used)
        renumbered = np.empty(len(is_used), dtype=np.int32)
        renumbered[used] = np.arange(len(used))
        counts = table.edge_counts[used]
        entries = ranges(table.edge_starts[used].astype(np.int64), counts)
        owners = np.repeat(np.arange(len(used)), counts)
        cells = owners * len(table.pairs) + table.edge_pairs[entries]
        size = len(used) * len(table.pairs)
        dense = library(weights).zeros(size, dtype=weights.dtype, device=weights.device)
        dense[packing.tensor(cells)] = weights[packing.tensor(entries)]
        return _sums(packing.tensor(renumbered[rows]), dense.reshape(len(used), -1))


def _sums(rows: Any, weights: Any) -> Float[Array, "token column"]:
    """Add up each token's rows of weights."""
    xp = library(weights)
    if xp is np:
        sums: Array = weights.take(rows[:, 0], 0)
        for of_template in rows.T[1:]:
            sums += weights.take(of_template, 0)  # indexing is several times as slow
        return sums
    # The row of no feature stays zero, and torch is much faster with no padding index to check.
    skipped = NO_FEATURE if weights.requires_grad and xp.is_grad_enabled() else None
    bagged: Array = xp.nn.functional.embedding_bag(rows, weights, mode="sum", padding_idx=skipped)
    return bagged
