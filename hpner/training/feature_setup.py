"""A feature model's table and examples, from its training sentences."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.models.config import FeatureConfig, NetworkConfig
from hpner.models.feature_table import FeatureTable, edge_codes, seen_edges
from hpner.models.features import Observations
from hpner.models.linear import LinearNetwork
from hpner.models.structures import BioTags
from hpner.structs.packing import Ints
from hpner.training.descent import Examples
from hpner.training.online import Weights


def set_up(
    config: NetworkConfig,
    sentences: Sequence[Sentence],
    device: torch.device,
    source: LinearNetwork | None = None,
    check: Callable[[FeatureTable], None] = lambda _: None,
) -> tuple[LinearNetwork, Examples]:
    """Weights start at zero, or at the `source`'s. `check` sees the table before any is made."""
    assert isinstance(config.encoder, FeatureConfig)
    tags = BioTags(len(config.types))
    keys, text = Observations(sentences, config.encoder.templates, device).enrol()
    gold = tags.of(MentionTable.of(sentences), config.types, text.packing.offsets)
    edges = seen_edges(text, gold, tags.count) if config.encoder.rich_edges else gold[:0]
    if source:
        keys = pd.unique(np.concatenate([keys, source.table.keys]))
        carried = _Carried(source, keys, config.types)
        edges = np.union1d(edges, carried.edges)
    table = FeatureTable.of(keys, edges, tags.count)
    check(table)
    network = LinearNetwork(config, table)
    if source:
        carried.copy_into(network, edges)
    return network.to(device), Examples(text, gold)


class _Carried:
    """Where a source's weights for O and the shared types lie in a new model."""

    def __init__(
        self, source: LinearNetwork, keys: NDArray[np.uint64], types: Sequence[str]
    ) -> None:
        table = source.table
        self._source = source
        self._rows = pd.Index(keys).get_indexer(table.index)
        tags = [0]  # O, then each type's B and I; -1 is a tag that the new model lacks
        for type_ in source.config.types:
            if type_ in types:
                begin = 1 + 2 * types.index(type_)
                tags += [begin, begin + 1]
            else:
                tags += [-1, -1]
        self._tags = np.array(tags)
        previous, tag = self._tags[table.pairs[table.edge_pairs]].T
        self._is_kept = (previous >= 0) & (tag >= 0)
        rows = np.repeat(self._rows, table.edge_counts)
        self.edges = edge_codes(rows, previous, tag, 1 + 2 * len(types))[self._is_kept]

    def copy_into(self, network: LinearNetwork, edges: Ints) -> None:
        old, new = (
            Weights(*(part.numpy() for part in each.parts(each.weights.data)))
            for each in (self._source, network)
        )
        was = np.flatnonzero(self._tags >= 0)
        now = self._tags[was]
        new.nodes[np.ix_(self._rows, now)] = old.nodes[:, was]
        new.edges[np.searchsorted(edges, self.edges)] = old.edges[self._is_kept]
        was, now = np.append(was, -1), np.append(now, -1)  # with the sentence's edge
        new.transitions[np.ix_(now, now)] = old.transitions[np.ix_(was, was)]
