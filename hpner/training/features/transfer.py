"""Carrying an `--init` model's weights over to a new feature model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.table import edge_codes
from hpner.structs.packing import Ints
from hpner.training.features.descent import as_arrays


class SharedWeights:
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
        old = as_arrays(self._source, self._source.weights.data)
        new = as_arrays(network, network.weights.data)
        old_tags = np.flatnonzero(self._tags >= 0)
        new_tags = self._tags[old_tags]
        rows = np.flatnonzero(self._rows >= 0)
        new.nodes[np.ix_(self._rows[rows], new_tags)] = old.nodes[np.ix_(rows, old_tags)]
        places = pd.Index(edges).get_indexer(pd.Index(self.edges))
        has_place = places >= 0
        new.edges[places[has_place]] = old.edges[self._is_kept][has_place]
        old_tags, new_tags = np.append(old_tags, -1), np.append(new_tags, -1)  # the sentence's edge
        new.transitions[np.ix_(new_tags, new_tags)] = old.transitions[np.ix_(old_tags, old_tags)]
