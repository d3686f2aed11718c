"""`BiLstmEncoder` with its LSTMs on ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np

from hpner.networks.neural.batches import IndexedText
from hpner.networks.onnx_sessions import Floats, on_threads, open_session, usual_threads
from hpner.networks.portable.reader import Arrays
from hpner.structs.arrays import reduce_bags
from hpner.structs.packing import Ints

_TOKENS_PER_BATCH = 1_000  # a larger batch has more padding, and is slower


class PortableLstm:
    """`weights` has the encoder's other layers, under the names that they have in torch."""

    def __init__(self, graph: Path, weights: Arrays) -> None:
        self._session = open_session(graph)
        self._characters = weights["encoder.characters.weight"]
        self._filters = weights["encoder.filters.weight"].T
        self._filter_bias = weights["encoder.filters.bias"]

    def features(self, text: IndexedText) -> Floats:
        """Give a row for each token."""

        def encode(group: Ints) -> Floats:
            return self._encode(text.batch(group))

        groups = text.groups(_TOKENS_PER_BATCH)
        outputs = on_threads(encode, groups, usual_threads())
        features = np.empty((text.packing.offsets[-1], outputs[0].shape[1]), np.float32)
        for group, output in zip(groups, outputs, strict=True):
            features[text.packing.tokens_of(group)] = output
        return features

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
        strongest = reduce_bags(np.maximum, windows @ self._filters, batch.word_starts, sizes)
        return np.asarray(strongest + self._filter_bias)
