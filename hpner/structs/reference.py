"""The plain back end, for numpy and for torch on any device: in log space, token by token."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float, Int

from hpner.structs.arrays import (
    Array,
    as_float64,
    fill_rows,
    library,
    logsumexp,
    sum_by_group,
    take_rows,
)
from hpner.structs.backend import Expectations, Margin, Potentials, Queries
from hpner.structs.packing import Packing, Segmentation

_FORWARD, _BACKWARD = 1, -1
_FARTHEST_LOG = 300.0
_LOWEST = -1e300  # it stands for -inf where that would be taken from itself


class Sweep(NamedTuple):
    """The log mass up to a segment that starts at a token, and through one that ends there."""

    entering: Float[Array, "token label"]
    closed: Float[Array, "token label"]


BothSweeps = Callable[[Potentials, Margin | None], tuple[Sweep, Sweep]]


def _both_sweeps(potentials: Potentials, margin: Margin | None) -> tuple[Sweep, Sweep]:
    return _sweep(potentials, margin, _FORWARD), _sweep(potentials, margin, _BACKWARD)


def best_path(potentials: Potentials, margin: Margin | None) -> Segmentation:
    scores, packing = potentials.scores, potentials.packing
    xp = library(scores)
    origins, extra_widths = xp.zeros((2, *scores.shape), dtype=xp.int64, device=scores.device)
    closed = _sweep(potentials, margin, _FORWARD, origins, extra_widths).closed

    steps = _steps(packing, _FORWARD)
    path = Segmentation(xp.empty_like(packing.sentence), xp.empty_like(packing.sentence))
    labels = finished(potentials, closed).argmax(1)[packing.sentence[steps[0]]]
    unvisited = xp.zeros_like(labels)  # tokens of the current segment still to the left
    for rows in reversed(steps):
        count = len(rows)
        label = labels[:count]
        width = xp.where(unvisited[:count] == 0, extra_widths[rows, label] + 1, 0)
        path.labels[rows], path.widths[rows] = label, width
        unvisited[:count] += width - 1
        labels[:count] = xp.where(unvisited[:count] == 0, origins[rows, label], label)
    return path


def expectations(
    potentials: Potentials, margin: Margin | None, both_sweeps: BothSweeps = _both_sweeps
) -> Expectations:
    xp = library(potentials.scores)
    packing, edges = potentials.packing, potentials.edges
    forward, backward = both_sweeps(potentials, margin)
    log_partition = logsumexp(finished(potentials, forward.closed), 1)
    normalizer = take_rows(log_partition, packing.sentence)[:, None]
    starts = xp.exp(forward.entering + backward.closed - normalizer)
    ends = xp.exp(forward.closed + backward.entering - normalizer)

    previous = xp.roll(forward.closed - normalizer, 1, 0)
    fill_rows(previous, packing.firsts, -math.inf)
    transitions = _transitions_into(potentials)(slice(None))
    pairs = xp.exp(previous[:, :, None] + transitions + backward.closed[:, None])
    by_edge = None
    if edges:
        count = edges.scores.shape[1] + 1  # the last gathers the transitions that have no column
        columns = edges.columns.reshape(-1) % count
        by_edge = sum_by_group(pairs.reshape(len(pairs), -1).T, columns, count)[:-1].T
    shape = len(log_partition), *potentials.transitions.shape
    counts = xp.zeros(shape, dtype=xp.float64, device=pairs.device)
    counts[:, :-1, :-1] = packing.sum_by_sentence(pairs)
    counts[:, -1, :-1] = take_rows(starts, packing.firsts)
    counts[:, :-1, -1] = take_rows(ends, packing.lasts)
    if packing.is_cut is not None:
        counts[:, -1] *= ~packing.cuts[:, :1]
        counts[:, :, -1] *= ~packing.cuts[:, 1:]
    bounds = None if potentials.bounds is None else xp.stack([starts, ends], 1)
    # A token has a label when more of that label's segments have started than ended before it.
    labels = (starts - ends).cumsum(0) + ends
    return Expectations(log_partition, labels, counts, by_edge, bounds)


def surroundings(
    potentials: Potentials, tokens: Queries, labels: Queries, both_sweeps: BothSweeps = _both_sweeps
) -> Float[Array, " query"]:
    forward, backward = both_sweeps(potentials, None)
    log_partition = logsumexp(finished(potentials, forward.closed), 1)
    around = forward.entering[tokens[0], labels[0]] + backward.entering[tokens[1], labels[1]]
    return around - log_partition[potentials.packing.sentence[tokens[0]]]


def _sweep(
    potentials: Potentials,
    margin: Margin | None,
    direction: int,
    origins: Int[Array, "token label"] | None = None,
    extra_widths: Int[Array, "token label"] | None = None,
) -> Sweep:
    """Sum over paths or, given tables for each best previous label and width less 1, maximize."""
    scores, packing = as_float64(potentials.scores), potentials.packing
    xp = library(scores)
    widths = np.arange(1, max(potentials.max_widths) + 1)
    too_wide = packing.tensor(widths > np.array(potentials.max_widths)[:, None])
    opening = closing = xp.zeros_like(potentials.scores)
    if potentials.bounds is not None:
        opening, closing = potentials.bounds.swapaxes(0, 1)
    if direction == _BACKWARD:
        opening, closing = closing, opening
    enter = _entering(potentials, direction, origins)
    earned = _earned(potentials, margin, direction)

    sweep = Sweep(xp.empty_like(scores), xp.empty_like(scores))
    steps = _steps(packing, direction)
    entering = _ends(potentials, direction)[packing.sentence[steps[0]]]
    shape = len(entering), *too_wide.shape
    running = xp.full(shape, -math.inf, dtype=xp.float64, device=scores.device)
    is_plain_chain = len(widths) == 1 and margin is None and potentials.bounds is None
    closed = entering
    for position, rows in enumerate(steps):
        if position:
            entering = enter(closed[: len(rows)], rows)
        if is_plain_chain:
            closed = entering + scores[rows]
        else:  # start a segment for each label, and grow every unfinished one by a token
            started = (entering + opening[rows])[:, :, None]
            running = xp.concat([started, running[: len(rows), :, :-1]], 2) + scores[rows, :, None]
            running = xp.where(too_wide, -math.inf, running)
            closed = _merged(running + earned(rows), 2, extra_widths, rows) + closing[rows]
        sweep.entering[rows] = entering
        sweep.closed[rows] = closed
    return sweep


def _entering(
    potentials: Potentials, direction: int, origins: Array | None
) -> Callable[[Array, Array], Array]:
    """Give a function from the mass that closes beside some tokens to that which enters them."""
    transitions_into = _transitions_into(potentials)

    def joins_at(rows: Any) -> Array:
        return transitions_into(rows) if direction == _FORWARD else transitions_into(rows + 1).mT

    def in_logs(closed: Array, rows: Array) -> Array:
        return _merged(closed[:, :, None] + joins_at(rows), 1, origins, rows)

    is_shared_sum = origins is None and potentials.edges is None
    if not is_shared_sum or library(potentials.scores) is not np or _is_far(joins_at(0)):
        return in_logs
    weights = np.exp(joins_at(0)[0])

    def as_a_product(closed: Any, rows: Array) -> Any:
        """Sum by a product of matrices, which on numpy is many times as fast."""
        largest = closed.max(axis=1, keepdims=True, initial=_LOWEST)
        relative = closed - largest
        if _is_far(relative):
            return in_logs(closed, rows)
        with np.errstate(divide="ignore"):  # a label that nothing leads to has no mass
            return np.log(np.exp(relative) @ weights) + largest

    return as_a_product


def _is_far(logs: Any) -> bool:
    """Say whether a product of two such masses could leave the range of a float64."""
    return bool(np.abs(logs).max(initial=0, where=logs > -math.inf) > _FARTHEST_LOG)


def _merged(options: Array, axis: int, choices: Array | None, rows: Array) -> Array:
    """Add up some log masses or, given a table of choices, take the largest and record it."""
    if choices is None:
        return logsumexp(options, axis)
    choices[rows] = options.argmax(axis)
    return library(options).amax(options, axis)


def _earned(
    potentials: Potentials, margin: Margin | None, direction: int
) -> Callable[[Array], Float[Array, "token label width"] | float]:
    """Give what the margin adds to each segment that ends at some tokens, going this way."""
    if margin is None:
        return lambda _: 0.0
    xp, gold = library(margin.costs), margin.gold
    widths = gold.widths if direction == _FORWARD else gold.widths_at_firsts()
    label = xp.arange(len(potentials.max_widths), device=widths.device)[:, None]
    width = xp.arange(1, max(potentials.max_widths) + 1, device=widths.device)
    costs = as_float64(margin.costs)[potentials.packing.sentence]

    def earned(rows: Array) -> Array:
        is_gold = (gold.labels[rows, None, None] == label) & (widths[rows, None, None] == width)
        return xp.where(is_gold, -costs[rows, 1, :, None], costs[rows, 0, :, None])

    return earned


def finished(potentials: Potentials, closed: Array) -> Float[Array, "sentence label"]:
    """Give each whole sentence's score by its last label, from a forward sweep."""
    ends = potentials.transitions[:-1, -1]
    if potentials.packing.is_cut is not None:
        ends = _ends(potentials, _BACKWARD)
    return take_rows(closed, potentials.packing.lasts) + ends


def _ends(potentials: Potentials, direction: int) -> Float[Array, "sentence label"]:
    """Give the transitions at the end of each sentence from which a sweep sets out."""
    transitions, cuts = as_float64(potentials.transitions), potentials.packing.cuts
    if direction == _FORWARD:
        return library(cuts).where(cuts[:, :1], 0.0, transitions[-1, :-1])
    return library(cuts).where(cuts[:, 1:], 0.0, transitions[:-1, -1])


def _transitions_into(potentials: Potentials) -> Callable[[Array | slice], Array]:
    """Give a function from some tokens to their transitions, by [token, previous label, label]."""
    shared = as_float64(potentials.transitions)[None, :-1, :-1]
    edges = potentials.edges
    if edges is None:
        return lambda _: shared
    padded = edges.padded()
    return lambda tokens: shared + padded[tokens][:, edges.columns]


def _steps(packing: Packing, direction: int) -> list[Int[Array, " sentence"]]:
    """List each position's tokens, longest sentence first, so that the live ones are a prefix."""
    order = np.argsort(-packing.lengths, kind="stable")
    lengths = packing.lengths[order]
    origins = packing.offsets[order] + (0 if direction == _FORWARD else lengths - 1)
    steps = [origins[lengths > position] + direction * position for position in range(lengths[0])]
    tokens = packing.tensor(np.concatenate(steps))  # one copy to the device
    return [tokens[start:stop] for start, stop in pairwise(np.cumsum([0, *map(len, steps)]))]
