"""The recursions in numba, over arrays laid out as in `backend.Potentials`.

Each kernel fills its outputs for the sentences between the `offsets` it is given, and releases
the GIL, so threads can share a call.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Kernel = TypeVar("Kernel", bound=Callable[..., Any])
# These liberties let LLVM vectorize, and leave infinities and the order of sums alone.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"nnan", "nsz"}}


def _kernel(function: Kernel) -> Kernel:
    # numba would cache beside the source; prefer NUMBA_CACHE_DIR, then the user's cache folder.
    config: Any = numba.config
    locators = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator,UserWideCacheLocator"
    try:
        return cast(Kernel, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # no writable cache folder
        return cast(Kernel, numba.njit(function, **_OPTIONS))
    finally:
        config.CACHE_LOCATOR_CLASSES = locators


@_kernel
def best_path(
    offsets: Ints,
    costs: Floats,
    scores: Floats,
    transitions: Floats,
    max_widths: Ints,
    gold_labels: Ints,
    gold_widths: Ints,
    labels: Ints,
    widths: Ints,
) -> None:
    size = len(max_widths)
    longest = np.diff(offsets).max()
    best_width = np.ones((longest, size), np.int64)
    running = np.empty((size, max_widths.max()))
    entering, closed = np.empty(size), np.empty((longest, size))

    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for position in range(length):
            for label in range(size):
                entering[label] = -np.inf if position else transitions[size, label]
            for source in range(size if position else 0):
                before = closed[position - 1, source]
                for label in range(size):
                    entering[label] = max(entering[label], before + transitions[source, label])

            token = start + position
            for label in range(size):
                gold_width = gold_widths[token] if gold_labels[token] == label else 0
                # Paying for each missed segment is, up to a constant, a refund for each found one.
                cost, refund = costs[sentence, 0, label], costs[sentence, 1, label]
                if max_widths[label] == 1:  # the common case, spared the loop
                    value = entering[label] + scores[token, label]
                    closed[position, label] = value + (-refund if gold_width == 1 else cost)
                    continue
                best, choice = -np.inf, 1
                for width in range(min(max_widths[label], position + 1), 0, -1):
                    value = running[label, width - 2] if width > 1 else entering[label]
                    value += scores[token, label]
                    running[label, width - 1] = value
                    value += -refund if width == gold_width else cost
                    if value >= best:
                        best, choice = value, width
                closed[position, label], best_width[position, label] = best, choice

        # Finding each best source again here is cheaper than recording them all above.
        label, position = size, length - 1
        while position >= 0:
            following, label, best = label, 0, -np.inf
            for source in range(size):
                value = closed[position, source] + transitions[source, following]
                if value > best:
                    best, label = value, source
            width = best_width[position, label]
            for token in range(start + position - width + 1, start + position + 1):
                labels[token], widths[token] = label, 0
            widths[start + position] = width
            position -= width


@_kernel
def expectations(
    offsets: Ints,
    log_partition: Floats,
    counts: Floats,
    scores: Floats,
    transitions: Floats,
    max_widths: Ints,
    marginals: Floats,
) -> None:
    size = len(max_widths)
    factors, tables, scales, running = _workspace(offsets, transitions, max_widths)
    inside = np.empty(size)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        total = _both_sweeps(scores[start:stop], factors, max_widths, tables, scales, running)
        log_partition[sentence] = total
        inside[:] = 0.0
        for position in range(stop - start):
            # Each weight undoes the scales of a forward and a backward table that meet.
            start_weight = np.exp(scales[0, position, 0] + scales[1, position, 1] - total)
            end_weight = np.exp(scales[0, position, 1] + scales[1, position, 0] - total)
            for label in range(size):
                starts = tables[0, 0, position, label] * tables[1, 1, position, label]
                closed = tables[0, 1, position, label] * end_weight
                ends = closed * tables[1, 0, position, label]
                inside[label] += starts * start_weight
                marginals[start + position, label] = inside[label]
                inside[label] -= ends
                if position == 0:
                    counts[sentence, size, label] = starts * start_weight
                if position == stop - start - 1:
                    counts[sentence, label, size] = ends
                else:
                    for target in range(size):
                        following = tables[1, 1, position + 1, target]
                        counts[sentence, label, target] += (
                            closed * factors[0, label, target] * following
                        )


@_kernel
def surroundings(
    offsets: Ints,
    log_partition: Floats,
    scores: Floats,
    transitions: Floats,
    max_widths: Ints,
    labels: Ints,
    before: Floats,
    after: Floats,
) -> None:
    factors, tables, scales, running = _workspace(offsets, transitions, max_widths)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        total = _both_sweeps(scores[start:stop], factors, max_widths, tables, scales, running)
        log_partition[sentence] = total
        for position in range(stop - start):
            label, token = labels[start + position], start + position
            before[token] = np.log(tables[0, 0, position, label]) + scales[0, position, 0]
            after[token] = np.log(tables[1, 0, position, label]) + scales[1, position, 0]


@_kernel
def _workspace(
    offsets: Ints, transitions: Floats, max_widths: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """Tables are [direction, entering or closed, position, label]; scales are their logs' units."""
    size, longest = len(max_widths), np.diff(offsets).max()
    factors = np.empty((2, size + 1, size + 1))
    for source in range(size + 1):
        for target in range(size + 1):
            factor = np.exp(transitions[source, target])
            factors[0, source, target] = factors[1, target, source] = factor
    tables, scales = np.empty((3, 2, longest, size)), np.empty((2, longest, 2))
    return factors, tables, scales, np.empty((size, max_widths.max()))


@_kernel
def _both_sweeps(
    scores: Floats,
    factors: Floats,
    max_widths: Ints,
    tables: Floats,
    scales: Floats,
    running: Floats,
) -> float:
    """Forward and backward in scaled probabilities, which need no logarithm for each cell."""
    length, size = scores.shape
    emissions, peaks = tables[2, 0], tables[2, 1, :, 0]
    for position in range(length):
        peak = scores[position, 0]
        for label in range(1, size):
            peak = max(peak, scores[position, label])
        peaks[position] = peak
        for label in range(size):
            emissions[position, label] = np.exp(np.float64(scores[position, label]) - peak)

    for direction in range(2):
        entering, closed, factor = tables[direction, 0], tables[direction, 1], factors[direction]
        scale, shrink, previous = 0.0, 1.0, 0
        for step in range(length):
            position = length - 1 - step if direction else step
            for label in range(size):
                entering[position, label] = 0.0 if step else factor[size, label]
            for source in range(size if step else 0):
                mass = closed[previous, source]
                for label in range(size):
                    entering[position, label] += mass * factor[source, label]

            total = 0.0
            for label in range(size):
                emission = emissions[position, label]
                mass = entering[position, label] * emission
                fresh, growth = mass, emission * shrink
                for width in range(min(max_widths[label], step + 1) - 1, 0, -1):
                    running[label, width] = running[label, width - 1] * growth
                    mass += running[label, width]
                running[label, 0], closed[position, label] = fresh, mass
                total += mass
            shrink, previous = 1.0 / total, position
            for label in range(size):
                closed[position, label] *= shrink
            scales[direction, position, 0] = scale
            scale += peaks[position] + np.log(total)
            scales[direction, position, 1] = scale

    ending = 0.0
    for label in range(size):
        ending += tables[0, 1, length - 1, label] * factors[0, label, size]
    return scales[0, length - 1, 1] + np.log(ending)  # type: ignore[no-any-return]
