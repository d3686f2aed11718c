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
    edges = np.zeros(potentials.edges.scores.shape if potentials.edges else (len(marginals), 0))
    shared = [*_arrays(potentials), marginals, edges]
    _run(kernels.expectations, potentials.packing, [log_partition, counts], shared)
    return Expectations(*map(torch.from_numpy, (log_partition, marginals, counts, edges)))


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
    if potentials.edges:
        largest_transition += np.abs(_array(potentials.edges.scores)).max(initial=0)
    return bool(np.ptp(scores) + 2 * largest_transition > _LARGEST_SPREAD)


def _array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().contiguous().numpy()


def _arrays(potentials: Potentials) -> tuple[NDArray[Any], ...]:
    scores, transitions = _array(potentials.scores), _array(potentials.transitions.double())
    edge_scores, links = np.empty((len(scores), 0), scores.dtype), np.empty((0, 3), np.int64)
    if potentials.edges:
        edge_scores, columns = map(_array, potentials.edges)
        pairs = np.nonzero(columns >= 0)
        links = np.stack([*pairs, columns[pairs]], axis=1)
    return scores, transitions, edge_scores, links, np.array(potentials.max_widths, np.int64)


def _run(
    kernel: Callable[..., None],
    packing: Packing,
    by_sentence: Sequence[NDArray[Any]],
    shared: Sequence[NDArray[Any]],
) -> None:
    """Our own threads, because numba's fallback pool aborts when two callers use it at once."""
    offsets, by_sentence = packing.offsets, [packing.cut_ends, *by_sentence]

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
