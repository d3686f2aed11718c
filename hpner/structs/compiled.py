"""The CPU back end: tensors in, numba kernels across threads, tensors out."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from jaxtyping import Int
from numpy.typing import NDArray
from torch import Tensor

from hpner.structs import kernels, reference
from hpner.structs.backend import Expectations, Margin, Potentials, Surroundings
from hpner.structs.packing import Packing, Segmentation

_TOKENS_PER_THREAD = 5_000
# Scaled float64 spans about 700 nats. Where any label can follow any other within three tokens,
# as in hpner's structures, a path that falls further behind cannot recover under this spread.
_LARGEST_SPREAD = 150.0


def best_path(potentials: Potentials, margin: Margin) -> Segmentation:
    labels, widths = np.empty((2, len(potentials.scores)), np.int64)
    gold = [_array(column) for column in margin.gold]
    shared = [*_arrays(potentials), *gold, labels, widths]
    _run(kernels.best_path, potentials.packing, [_array(margin.costs.double())], shared)
    return Segmentation(torch.from_numpy(labels), torch.from_numpy(widths))


def expectations(potentials: Potentials) -> Expectations:
    if _would_underflow(potentials):
        return reference.expectations(potentials)
    sentences = len(potentials.packing.lengths)
    log_partition, marginals = np.empty(sentences), np.empty(potentials.scores.shape)
    counts = np.zeros((sentences, *potentials.transitions.shape))
    shared = [*_arrays(potentials), marginals]
    _run(kernels.expectations, potentials.packing, [log_partition, counts], shared)
    return Expectations(*map(torch.from_numpy, (log_partition, marginals, counts)))


def surroundings(potentials: Potentials, labels: Int[Tensor, " token"]) -> Surroundings:
    if _would_underflow(potentials):
        return reference.surroundings(potentials, labels)
    log_partition = np.empty(len(potentials.packing.lengths))
    before, after = np.empty((2, len(labels)))
    shared = [*_arrays(potentials), _array(labels), before, after]
    _run(kernels.surroundings, potentials.packing, [log_partition], shared)
    return Surroundings(*map(torch.from_numpy, (log_partition, before, after)))


def _would_underflow(potentials: Potentials) -> bool:
    scores, transitions = _array(potentials.scores), _array(potentials.transitions)
    largest_transition = np.abs(transitions[np.isfinite(transitions)]).max()
    return bool(np.ptp(scores) + 2 * largest_transition > _LARGEST_SPREAD)


def _array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().contiguous().numpy()


def _arrays(potentials: Potentials) -> tuple[NDArray[Any], ...]:
    transitions = _array(potentials.transitions.double())
    return _array(potentials.scores), transitions, np.array(potentials.max_widths, np.int64)


def _run(
    kernel: Callable[..., None],
    packing: Packing,
    by_sentence: Sequence[NDArray[Any]],
    shared: Sequence[NDArray[Any]],
) -> None:
    """Our own threads, because numba's fallback pool aborts when two callers use it at once."""
    offsets = packing.offsets

    def run_between(bounds: tuple[int, int]) -> None:
        start, stop = bounds
        kernel(offsets[start : stop + 1], *(array[start:stop] for array in by_sentence), *shared)

    threads = min(torch.get_num_threads(), offsets[-1] // _TOKENS_PER_THREAD)
    if threads <= 1:
        run_between((0, len(packing.lengths)))
        return
    cuts = np.unique(np.searchsorted(offsets, np.linspace(0, offsets[-1], threads + 1)))
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(run_between, pairwise(cuts)))
