"""The CPU back end: numba kernels across threads, for numpy arrays and for tensors."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hpner.structs import kernels, reference
from hpner.structs.arrays import Array, to_numpy
from hpner.structs.backend import Expectations, Margin, Potentials, Queries
from hpner.structs.packing import Segmentation
from hpner.system.threads import on_threads, usual_threads

_TOKENS_PER_THREAD = 5_000
# Scaled float64 spans about 700 nats. Where any label can follow any other within three tokens,
# as in hpner's structures, a path that falls further behind cannot recover under this spread.
_LARGEST_SPREAD = 150.0
_NO_COLUMNS = np.empty((0, 0), np.int64)
_NO_GOLD = np.empty(0, np.int64)
_NO_COSTS = np.empty((0, 2, 0))


def best_path(potentials: Potentials, margin: Margin | None) -> Segmentation:
    labels, widths = np.empty((2, potentials.scores.shape[0]), np.int64)
    _run(kernels.best_path, _problem(potentials, margin), labels, widths)
    return Segmentation(potentials.packing.tensor(labels), potentials.packing.tensor(widths))


def expectations(potentials: Potentials, margin: Margin | None) -> Expectations:
    problem = _problem(potentials, margin)
    if _would_underflow(problem):
        return reference.expectations(potentials, margin)
    log_partition = np.empty(len(problem.is_cut))
    labels = np.empty_like(problem.scores)
    transitions = np.zeros((len(log_partition), *problem.transitions.shape), labels.dtype)
    edges = np.zeros_like(problem.edges)
    bounds = np.empty_like(problem.bounds)
    outputs = log_partition, labels, transitions, edges, bounds
    _run(kernels.expectations, problem, *outputs)
    found: list[Any] = [potentials.packing.tensor(part) if len(part) else None for part in outputs]
    return Expectations(*found)


def surroundings(potentials: Potentials, tokens: Queries, labels: Queries) -> Array:
    problem = _problem(potentials, None)
    if _would_underflow(problem):
        return reference.surroundings(potentials, tokens, labels)
    places = _array(tokens)
    logs = np.empty(tokens.shape[1])
    starts = np.searchsorted(places[0], problem.offsets)
    _run(kernels.surroundings, problem, starts, places, _array(labels), logs)
    return potentials.packing.tensor(logs)


def _would_underflow(problem: kernels.Problem) -> bool:
    joins = problem.transitions[np.isfinite(problem.transitions)]
    swings = (np.abs(array).max() for array in (joins, problem.edges, problem.costs) if array.size)
    spreads = (np.ptp(array) for array in (problem.scores, problem.bounds) if array.size)
    return bool(sum(spreads) + 2 * sum(swings) > _LARGEST_SPREAD)


def _array(array: Array) -> NDArray[Any]:
    return np.ascontiguousarray(to_numpy(array))


def _problem(potentials: Potentials, margin: Margin | None) -> kernels.Problem:
    edges, bounds = potentials.edges, potentials.bounds
    scores = _array(potentials.scores)
    return kernels.Problem(
        potentials.packing.offsets,
        potentials.packing.cut_ends,
        scores,
        _array(potentials.transitions).astype(np.float64),
        np.array(potentials.max_widths),
        np.empty((0, 2, 0), scores.dtype) if bounds is None else _array(bounds),
        _array(edges.scores) if edges else np.empty((0, 0), scores.dtype),
        _array(edges.columns) if edges else _NO_COLUMNS,
        _array(margin.gold.labels) if margin else _NO_GOLD,
        _array(margin.gold.widths) if margin else _NO_GOLD,
        _array(margin.costs).astype(np.float64) if margin else _NO_COSTS,
    )


def _run(kernel: Callable[..., None], problem: kernels.Problem, *arrays: Any) -> None:
    """Share the sentences among threads.

    The threads are ours, because numba's fallback pool aborts when two callers use it at once.
    """
    tokens = len(problem.scores)
    threads = min(usual_threads(), tokens // _TOKENS_PER_THREAD)
    if threads <= 1:
        kernel(problem, 0, len(problem.is_cut), *arrays)
        return
    cuts = np.unique(np.searchsorted(problem.offsets, np.linspace(0, tokens, threads + 1)))
    shares = list(pairwise(cuts.tolist()))
    list(on_threads(lambda share: kernel(problem, *share, *arrays), shares))
