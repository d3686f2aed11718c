"""The back end for numpy arrays: the reference at first, and numba's kernels once they pay.

The kernels are about ten times as fast. But they take most of a second to load, and ten seconds
the first time on a machine. Both work in float64, so the change does not show in a score.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec

from hpner.structs import reference
from hpner.structs.arrays import Array
from hpner.structs.backend import Backend, Expectations, Margin, Potentials, Queries
from hpner.structs.packing import Segmentation

_SECONDS_BEFORE_KERNELS = 1.0


@cache
def fastest_on_cpu() -> Backend:
    # A packaged tagger carries no kernels, even where numba is installed.
    if find_spec("numba") and find_spec("hpner.structs.compiled"):
        from hpner.structs import compiled

        return compiled
    return reference


class KernelsOnceTheyPay:
    """It counts the processor time that the reference has taken."""

    def __init__(self) -> None:
        self._seconds = 0.0

    def expect_much_work(self) -> None:
        """Take the kernels from the next call on."""
        self._seconds = math.inf

    def best_path(self, potentials: Potentials, margin: Margin | None) -> Segmentation:
        with self._chosen() as backend:
            return backend.best_path(potentials, margin)

    def expectations(self, potentials: Potentials, margin: Margin | None) -> Expectations:
        with self._chosen() as backend:
            return backend.expectations(potentials, margin)

    def surroundings(self, potentials: Potentials, tokens: Queries, labels: Queries) -> Array:
        with self._chosen() as backend:
            return backend.surroundings(potentials, tokens, labels)

    @contextmanager
    def _chosen(self) -> Iterator[Backend]:
        start = time.thread_time()
        yield reference if self._seconds < _SECONDS_BEFORE_KERNELS else fastest_on_cpu()
        self._seconds += time.thread_time() - start


FOR_NUMPY = KernelsOnceTheyPay()
