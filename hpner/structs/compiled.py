"""The CPU back end: tensors in, numba kernels across threads, tensors out."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from jaxtyping import Float, Int
from numpy.typing import NDArray
from torch import Tensor

from hpner.structs import kernels, reference
from hpner.structs.backend import Expectations, Margin, Potentials
from hpner.structs.packing import Segmentation

_TOKENS_PER_THREAD = 5_000
# Scaled float64 spans about 700 nats. Where any label can follow any other within three tokens,
# as in hpner's structures, a path that falls further behind cannot recover under this spread.
_LARGEST_SPREAD = 150.0
_THREADS = ThreadPoolExecutor(os.cpu_count())
_NO_COLUMNS = np.empty((0, 0), np.int64)
_NO_GOLD = np.empty(0, np.int64)
_NO_COSTS = np.empty((0, 2, 0))


def best_path(potentials: Potentials, margin: Margin | None) -> Segmentation:
    labels, widths = np.empty((2, potentials.scores.shape[0]), np.int64)
    _run(kernels.best_path, _problem(potentials, margin), labels, widths)
    return Segmentation(torch.from_numpy(labels), torch.from_numpy(widths))


def expectations(potentials: Potentials, margin: Margin | None) -> Expectations:
    problem = _problem(potentials, margin)
    if _would_underflow(problem):
        return reference.expectations(potentials, margin)
    sentences = len(problem.is_cut)
    log_partition = np.empty(sentences)
    labels = np.empty_like(problem.scores)
    transitions = np.zeros((sentences, *problem.transitions.shape), problem.scores.dtype)
    edges = np.zeros_like(problem.edges)
    bounds = np.empty_like(problem.bounds)
    _run(kernels.expectations, problem, log_partition, labels, transitions, edges, bounds)
    return Expectations(
        torch.from_numpy(log_partition),
        torch.from_numpy(labels),
        torch.from_numpy(transitions),
        torch.from_numpy(edges) if len(edges) else None,
        torch.from_numpy(bounds) if len(bounds) else None,
    )


def surroundings(
    potentials: Potentials, tokens: Int[Tensor, "2 query"], labels: Int[Tensor, "2 query"]
) -> Float[Tensor, " query"]:
    problem = _problem(potentials, None)
    if _would_underflow(problem):
        return reference.surroundings(potentials, tokens, labels)
    places = _array(tokens)
    logs = np.empty(tokens.shape[1])
    starts = np.searchsorted(places[0], problem.offsets)
    _run(kernels.surroundings, problem, starts, places, _array(labels), logs)
    return torch.from_numpy(logs)


def _would_underflow(problem: kernels.Problem) -> bool:
    joins = problem.transitions[np.isfinite(problem.transitions)]
    swings = (np.abs(a).max() for a in (joins, problem.edges, problem.costs) if a.size)
    spreads = (np.ptp(array) for array in (problem.scores, problem.bounds) if array.size)
    return bool(sum(spreads) + 2 * sum(swings) > _LARGEST_SPREAD)


def _array(tensor: Tensor) -> NDArray[Any]:
    return np.ascontiguousarray(tensor.numpy())


def _problem(potentials: Potentials, margin: Margin | None) -> kernels.Problem:
    scores, transitions, max_widths, packing, edges, bounds = potentials
    own = _array(scores)
    return kernels.Problem(
        packing.offsets,
        packing.cut_ends,
        own,
        _array(transitions).astype(np.float64),
        np.array(max_widths),
        np.empty((0, 2, 0), own.dtype) if bounds is None else _array(bounds),
        _array(edges.scores) if edges else np.empty((0, 0), own.dtype),
        _array(edges.columns) if edges else _NO_COLUMNS,
        _array(margin.gold.labels) if margin else _NO_GOLD,
        _array(margin.gold.widths) if margin else _NO_GOLD,
        _array(margin.costs).astype(np.float64) if margin else _NO_COSTS,
    )


def _run(kernel: Callable[..., None], problem: kernels.Problem, *outputs: NDArray[Any]) -> None:
    """Our own threads, because numba's fallback pool aborts when two callers use it at once."""
    tokens = len(problem.scores)
    threads = min(torch.get_num_threads(), tokens // _TOKENS_PER_THREAD)
    if threads <= 1:
        kernel(problem, 0, len(problem.is_cut), *outputs)
        return
    cuts = np.unique(np.searchsorted(problem.offsets, np.linspace(0, tokens, threads + 1)))
    own, *others = pairwise(cuts.tolist())
    shared = [_THREADS.submit(kernel, problem, *share, *outputs) for share in others]
    kernel(problem, *own, *outputs)
    for future in shared:
        future.result()
