"""`BiLstmEncoder` with its LSTMs on ONNX Runtime."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hpner.networks.neural.batches import IndexedText
from hpner.networks.onnx_sessions import Floats, open_session
from hpner.networks.portable.products import product
from hpner.networks.portable.reader import Arrays
from hpner.structs.arrays import reduce_bags
from hpner.structs.packing import Ints
from hpner.system.threads import on_threads

_TOKENS_PER_BATCH = 1_000  # a larger batch has more padding, and is slower


class PortableLstm:
    """`weights` has the encoder's other layers, under the names that they have in torch."""

    def __init__(self, graph: bytes | Path, weights: Arrays) -> None:
        self._session = open_session(graph)
        self._characters = weights["encoder.characters.weight"]
        self._filters = weights["encoder.filters.weight"].T
        self._filter_bias = weights["encoder.filters.bias"]

    def features(self, text: IndexedText) -> Iterator[tuple[Ints, Floats]]:
        """Give each batch's tokens, and a row for each of them."""

        def encode(group: Ints) -> tuple[Ints, Floats]:
            return text.packing.tokens_of(group), self._encode(text.batch(group))

        return on_threads(encode, text.groups(_TOKENS_PER_BATCH))

    def _encode(self, batch: Any) -> Floats:
        inputs = {
            "vectors": batch.vectors,
            "spellings": self._spellings(batch)[batch.words],
            "grid": batch.grid[0],
            "cells": batch.cells[0],
            "lengths": batch.packing.lengths.astype(np.int32),
        }
        states: Floats = self._session.run(None, inputs)[0]
        return states

    def _spellings(self, batch: Any) -> Floats:
        """Give each distinct word its filters' strongest responses."""
        buckets, shapes = batch.characters.T
        symbols = self._characters[buckets] + self._characters[shapes]
        centres = batch.centres
        windows = np.concatenate([symbols[centres + step] for step in (-1, 0, 1)], axis=1)
        sizes = np.diff(batch.word_starts, append=len(centres))
        responses = product(windows, self._filters)
        strongest = reduce_bags(np.maximum, responses, batch.word_starts, sizes)
        return np.asarray(strongest + self._filter_bias)
