"""A feature model's table and examples, from its training sentences."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from hpner.decoding.structures import BioTags
from hpner.networks.config import FeatureConfig, NetworkConfig
from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.observations import Observations
from hpner.networks.features.table import FeatureTable, edge_codes, seen_edges
from hpner.structs.packing import Ints
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.training.descent import Examples
from hpner.training.online import Weights


def set_up(
    config: NetworkConfig,
    sentences: Sequence[Sentence],
    device: torch.device,
    source: LinearNetwork | None = None,
    check: Callable[[FeatureTable], None] = lambda _: None,
    *,
    keeps_all: bool = False,
) -> tuple[LinearNetwork, Examples]:
    """Make the network and its examples. Weights start at zero, or at the `source`'s.

    The source's features join the table, unless rare words may have shaped them. Such a source
    only gives weights to the features that these sentences enrol. `check` sees the table before
    any weight is made.
    """
    assert isinstance(config.encoder, FeatureConfig)
    tags = BioTags(len(config.types))
    observations = Observations(sentences, config.encoder.templates, device, keeps_all=keeps_all)
    keys, text = observations.enrol()
    inherits = source is not None and not source.table.may_hold_rare_words
    if source and inherits:
        keys = np.union1d(keys, source.table.keys)
        text = observations.look_up(pd.Index(keys))
    gold = tags.of(MentionTable.of(sentences), config.types, text.packing.offsets)
    edges = gold[:0]
    if config.encoder.rich_edges:
        edges = seen_edges(observations.without_rare_words(text), gold, tags.count)
    carried = _Carried(source, keys, config.types) if source else None
    if carried and inherits:
        edges = np.union1d(edges, carried.edges)
    table = FeatureTable.of(keys, edges, tags.count)
    check(table)
    network = LinearNetwork(config, table)
    if carried:
        carried.copy_into(network, edges)
    return network.to(device), Examples(text, gold)


class _Carried:
    """Where a source's weights for O and the shared types lie in a new model."""

    def __init__(
        self, source: LinearNetwork, keys: NDArray[np.uint64], types: Sequence[str]
    ) -> None:
        table = source.table
        self._source = source
        self._rows = pd.Index(keys).get_indexer(table.index)  # -1 where the new model lacks it
        tags = [0]  # O, then each type's B and I; -1 is a tag that the new model lacks
        for type_ in source.config.types:
            if type_ in types:
                begin = 1 + 2 * types.index(type_)
                tags += [begin, begin + 1]
            else:
                tags += [-1, -1]
        self._tags = np.array(tags)
        previous, tag = self._tags[table.pairs[table.edge_pairs]].T
        rows = np.repeat(self._rows, table.edge_counts)
        self._is_kept = (rows >= 0) & (previous >= 0) & (tag >= 0)
        self.edges = edge_codes(rows, previous, tag, 1 + 2 * len(types))[self._is_kept]

    def copy_into(self, network: LinearNetwork, edges: Ints) -> None:
        old, new = (
            Weights(*(part.numpy() for part in each.parts(each.weights.data)))
            for each in (self._source, network)
        )
        was = np.flatnonzero(self._tags >= 0)
        now = self._tags[was]
        rows = np.flatnonzero(self._rows >= 0)
        new.nodes[np.ix_(self._rows[rows], now)] = old.nodes[np.ix_(rows, was)]
        places = pd.Index(edges).get_indexer(pd.Index(self.edges))
        has_place = places >= 0
        new.edges[places[has_place]] = old.edges[self._is_kept][has_place]
        was, now = np.append(was, -1), np.append(now, -1)  # with the sentence's edge
        new.transitions[np.ix_(now, now)] = old.transitions[np.ix_(was, was)]
