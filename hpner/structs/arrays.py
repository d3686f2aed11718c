"""The few operations that numpy and torch spell differently, so that inference is written once.

For the rest, code calls `xp = library(array)`. Nothing here imports torch.
"""

import math
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:  # a type checker takes every array for a tensor, which is what training has
    from torch import Tensor

    Array = Tensor
else:
    Array = Any
Device = Any  # a `torch.device`, or None for numpy


def library(array: Array) -> Any:
    return np if isinstance(array, np.ndarray) else sys.modules["torch"]


def to_numpy(array: Any) -> NDArray[Any]:
    return array if library(array) is np else array.numpy(force=True)


def detached(array: Array) -> Array:
    return array if library(array) is np else array.detach()


def as_float64(array: Any) -> Array:
    return array.astype(np.float64, copy=False) if library(array) is np else array.double()


def as_float32(array: Any) -> Array:
    return array.astype(np.float32, copy=False) if library(array) is np else array.float()


def logsumexp(array: Any, axis: int) -> Array:
    return np.logaddexp.reduce(array, axis) if library(array) is np else array.logsumexp(axis)


def gather(array: Any, places: Any) -> Array:
    """Pick along the last axis. For a tensor, this has a faster gradient than indexing has."""
    xp = library(array)
    return xp.take_along_axis(array, places, -1) if xp is np else array.gather(-1, places)


def take_rows(array: Array, rows: Array) -> Array:
    return array[rows] if library(array) is np else array.index_select(0, rows)


def take_columns(array: Any, columns: Array) -> Array:
    return array.take(columns, 1) if library(array) is np else array.index_select(1, columns)


def split(array: Any, sizes: list[int]) -> list[Array]:
    """Cut a vector into views of these sizes."""
    xp = library(array)
    return list(xp.split(array, np.cumsum(sizes[:-1]) if xp is np else sizes))


def fill_rows(array: Array, rows: Array, value: float) -> None:
    if library(array) is np:
        array[rows] = value
    else:  # an assignment would copy the value to a GPU, and wait for it
        array.index_fill_(0, rows, value)


def sum_by_group(values: Array, groups: Array, count: int) -> Array:
    """Add up the rows of each of `count` groups. `groups` holds each row's number."""
    xp = library(values)
    totals = xp.zeros((count, *values.shape[1:]), dtype=values.dtype, device=values.device)
    add_to_rows(totals, groups, values)
    return totals


def add_to_rows(totals: Any, rows: Any, values: Any) -> None:
    """Add each of `values` to its row of `totals`, which must be contiguous. A row may recur."""
    if library(totals) is not np:
        totals.index_add_(0, rows, values)
        return
    width = math.prod(totals.shape[1:])
    cells = rows[:, None] * width + np.arange(width)
    np.add.at(totals.reshape(-1), cells.reshape(-1), values.reshape(-1))  # quick only when flat


def mean_of_bags(table: Any, rows: NDArray[np.int64], sizes: NDArray[np.int64]) -> Array:
    """Average a table's rows in bags of these sizes, which lie end to end. An empty one gives 0."""
    xp = library(table)
    starts = sizes.cumsum() - sizes
    if xp is np:
        sums = reduce_bags(np.add, table[rows], starts, sizes)
        return sums / sizes.clip(min=1)[:, None].astype(table.dtype)
    bags = xp.from_numpy(rows), table, xp.from_numpy(starts)
    return xp.nn.functional.embedding_bag(*bags, mode="mean")


def reduce_bags(
    combine: np.ufunc, values: NDArray[Any], starts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[Any]:
    """Combine each run of rows into one. On short runs, `reduceat` is several times as slow."""
    result = np.zeros((len(starts), values.shape[1]), values.dtype)
    bags = np.flatnonzero(sizes)
    result[bags] = values[starts[bags]]
    for place in range(1, sizes.max(initial=0)):
        bags = bags[sizes[bags] > place]
        result[bags] = combine(result[bags], values[starts[bags] + place])
    return result
