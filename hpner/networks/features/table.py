"""Which weights a feature model has: all tags for a feature, and the tag pairs seen with it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import safetensors.numpy
from numpy.typing import NDArray

from hpner.networks.features.observations import FeatureText, Keys
from hpner.structs.packing import Ints


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """A table with a row for each key. `pairs` are the (previous tag, tag) that have weights.

    A row's edge weights lie from its `edge_starts` to the next row's, and `edge_pairs` says which
    of `pairs` each is for.
    """

    keys: Keys
    pairs: Ints
    edge_starts: NDArray[np.uint32]
    edge_pairs: NDArray[np.uint16]

    @classmethod
    def of(cls, keys: Keys, edges: Ints, tags: int) -> "FeatureTable":
        """Build a table. `edges` are sorted and distinct, in the form of `edge_codes`."""
        rows, codes = np.divmod(edges, tags**2)
        used = np.flatnonzero(np.bincount(codes))
        starts = np.append(0, np.cumsum(np.bincount(rows, minlength=len(keys))))
        pairs = np.stack(np.divmod(used, tags), axis=1)
        places = np.searchsorted(used, codes)
        return cls(keys, pairs, starts.astype(np.uint32), places.astype(np.uint16))

    @property
    def may_hold_rare_words(self) -> bool:
        """Whether the table was made before rare words were left out.

        Keys have been sorted since then. Before, they followed the text.
        """
        return bool((self.keys[1:] < self.keys[:-1]).any())

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.keys)

    @cached_property
    def edge_counts(self) -> Ints:
        return np.diff(self.edge_starts).astype(np.int64)

    def weight_count(self, tags: int) -> int:
        return len(self.keys) * tags + len(self.edge_pairs) + (tags + 1) ** 2


def unpack_features(content: bytes) -> FeatureTable:
    return FeatureTable(**safetensors.numpy.load(content))


def edge_codes(rows: NDArray[np.integer], previous: Ints, tag: Ints, tags: int) -> Ints:
    return (rows.astype(np.int64) * tags + previous) * tags + tag


def seen_edges(text: FeatureText, gold: Ints, tags: int) -> Ints:
    """Pair each feature with each pair of gold tags that enters a token where it fires."""
    tokens = np.delete(np.arange(len(gold)), text.packing.offsets[:-1])
    previous, tag = gold[tokens - 1], gold[tokens]
    codes = [pd.unique(edge_codes(rows[tokens], previous, tag, tags)) for rows in text.rows.T]
    edges: Ints = np.sort(np.concatenate(codes))
    return edges[np.searchsorted(edges, tags**2) :]  # row 0 is no feature
