"""The few operations that numpy and torch spell differently, so that inference is written once.

For the rest, code calls `xp = library(array)`. Nothing here imports torch.
"""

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


def logsumexp(array: Any, axis: int) -> Array:
    return np.logaddexp.reduce(array, axis) if library(array) is np else array.logsumexp(axis)


def gather(array: Any, places: Any) -> Array:
    """Pick along the last axis. For a tensor, this has a faster gradient than indexing has."""
    xp = library(array)
    return xp.take_along_axis(array, places, -1) if xp is np else array.gather(-1, places)


def take_rows(array: Array, rows: Array) -> Array:
    return array[rows] if library(array) is np else array.index_select(0, rows)


def fill_rows(array: Array, rows: Array, value: float) -> None:
    if library(array) is np:
        array[rows] = value
    else:  # an assignment would copy the value to a GPU, and wait for it
        array.index_fill_(0, rows, value)


def sum_by_group(values: Array, groups: Array, count: int) -> Array:
    """Add up the rows of each of `count` groups. `groups` holds each row's number."""
    xp = library(values)
    totals = xp.zeros((count, *values.shape[1:]), dtype=values.dtype, device=values.device)
    if xp is not np:
        return totals.index_add_(0, groups, values)
    np.add.at(totals, groups, values)
    return totals
