"""An encoder's output for a text, kept so that costs on any type need no second reading."""

import tempfile
import threading
import weakref
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

MOST_TOKENS_IN_MEMORY = 40_000  # more than a chunk of text that is being tagged

Batch = tuple[Tensor, Tensor]  # some tokens' places in the text, and their features


class FeaturesInFile:
    """Batches of features in a nameless file. It stands in for a list of them, for a long text.

    They take about a kilobyte a token, and are read only when the costs get another target.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[tuple[Tensor, int]] = []
        self._lock = threading.Lock()

    def append(self, batch: Batch) -> None:
        tokens, features = batch
        self._starts.append((tokens, self._file.tell()))
        np.save(self._file, features.numpy(force=True))

    def __iter__(self) -> Iterator[Batch]:
        for tokens, start in self._starts:
            with self._lock:
                self._file.seek(start)
                features = np.load(self._file)
            yield tokens, torch.from_numpy(features)


def place_for_features(tokens: int, device: torch.device) -> list[Batch] | FeaturesInFile:
    is_long = tokens > MOST_TOKENS_IN_MEMORY
    return FeaturesInFile() if is_long and device.type == "cpu" else []
