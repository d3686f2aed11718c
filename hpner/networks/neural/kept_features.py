"""An encoder's output for a text, kept so that costs on any type need no second reading."""

import tempfile
import weakref
from collections.abc import Iterator

import numpy as np

from hpner.structs.arrays import Array, Device, library, to_numpy
from hpner.system.threads import Lock

MOST_TOKENS_IN_MEMORY = 40_000  # more than a chunk of text that is being tagged

Batch = tuple[Array, Array]  # some tokens' places in the text, and their features


class FeaturesInFile:
    """Batches of features in a nameless file. It stands in for a list of them, for a long text.

    They take about a kilobyte a token, and are read only when the costs get another target.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[tuple[Array, int]] = []
        self._lock = Lock()

    def append(self, batch: Batch) -> None:
        tokens, features = batch
        self._starts.append((tokens, self._file.tell()))
        np.save(self._file, to_numpy(features))

    def __iter__(self) -> Iterator[Batch]:
        for tokens, start in self._starts:
            with self._lock:
                self._file.seek(start)
                features = np.load(self._file)
            yield tokens, library(tokens).asarray(features)


def place_for_features(tokens: int, device: Device) -> list[Batch] | FeaturesInFile:
    is_long = tokens > MOST_TOKENS_IN_MEMORY
    is_on_cpu = device is None or device.type == "cpu"
    return FeaturesInFile() if is_long and is_on_cpu else []
