"""The plain torch back end: any device, in log space, one step for each token position."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float, Int
from torch import Tensor

from hpner.structs.backend import Expectations, Margin, Potentials
from hpner.structs.packing import Packing, Segmentation


class Sweep(NamedTuple):
    """Log mass up to a segment that starts at a token, and through one that ends there."""

    entering: Float[Tensor, "token label"]
    closed: Float[Tensor, "token label"]


def best_path(potentials: Potentials, margin: Margin | None) -> Segmentation:
    scores = potentials.scores.double()
    packing = potentials.packing
    transitions_into = _transitions_into(potentials)
    too_wide = _too_wide(potentials)
    opening, closing = _bounds(potentials)
    earned = _earned(potentials, margin, direction=1)
    closed = torch.empty_like(scores)
    best_width = torch.empty_like(scores, dtype=torch.long)
    best_previous = torch.zeros_like(best_width)

    steps = _steps(packing)
    running = scores.new_full((len(steps[0]), *too_wide.shape), -math.inf)
    entering = _ends(potentials, 0)[packing.sentence[steps[0]]]
    for position, rows in enumerate(steps):
        if position:
            arriving = closed[rows - 1, :, None] + transitions_into(rows)
            entering, best_previous[rows] = arriving.max(dim=1)
        running = _extend(running, entering + opening[rows], scores[rows], too_wide)
        best, widest = (running + earned(rows)).max(dim=2)
        closed[rows] = best + closing[rows]
        best_width[rows] = widest + 1

    return _trace_back(packing, steps, last_labels(potentials, closed), best_width, best_previous)


def last_labels(
    potentials: Potentials, closed: Float[Tensor, "token label"]
) -> Int[Tensor, " sentence"]:
    return (closed[potentials.packing.lasts] + _ends(potentials, 1)).argmax(dim=1)


def expectations(potentials: Potentials, margin: Margin | None) -> Expectations:
    return expectations_from(potentials, *_both_sweeps(potentials, margin))


def surroundings(
    potentials: Potentials, tokens: Int[Tensor, "2 query"], labels: Int[Tensor, "2 query"]
) -> Float[Tensor, " query"]:
    return surroundings_from(potentials, *_both_sweeps(potentials, None), tokens, labels)


def expectations_from(potentials: Potentials, forward: Sweep, backward: Sweep) -> Expectations:
    packing, edges = potentials.packing, potentials.edges
    log_partition = _log_partition(potentials, forward)
    normalizer = log_partition[packing.sentence, None]
    starts = (forward.entering + backward.closed - normalizer).exp()
    ends = (forward.closed + backward.entering - normalizer).exp()

    previous = (forward.closed - normalizer).roll(1, dims=0)
    previous = previous.index_fill(0, packing.firsts, -math.inf)
    transitions = _transitions_into(potentials)(slice(None))
    pairs = (previous[:, :, None] + transitions + backward.closed[:, None]).exp()
    by_edge = None
    if edges:
        by_edge = pairs.new_zeros(len(pairs), edges.scores.shape[1] + 1)
        by_edge.index_add_(1, edges.columns.flatten() % by_edge.shape[1], pairs.flatten(1))
        by_edge = by_edge[:, :-1]
    counts = pairs.new_zeros((len(log_partition), *potentials.transitions.shape))
    counts[:, :-1, :-1] = packing.sum_by_sentence(pairs)
    counts[:, -1, :-1] = starts[packing.firsts] * ~packing.cuts[:, :1]
    counts[:, :-1, -1] = ends[packing.lasts] * ~packing.cuts[:, 1:]
    bounds = None if potentials.bounds is None else torch.stack([starts, ends], dim=1)
    # A token has a label when more of that label's segments have started than ended before it.
    labels = (starts - ends).cumsum(dim=0) + ends
    return Expectations(log_partition, labels, counts, by_edge, bounds)


def surroundings_from(
    potentials: Potentials,
    forward: Sweep,
    backward: Sweep,
    tokens: Int[Tensor, "2 query"],
    labels: Int[Tensor, "2 query"],
) -> Float[Tensor, " query"]:
    around = forward.entering[tokens[0], labels[0]] + backward.entering[tokens[1], labels[1]]
    return around - _log_partition(potentials, forward)[potentials.packing.sentence[tokens[0]]]


def _log_partition(potentials: Potentials, forward: Sweep) -> Float[Tensor, " sentence"]:
    return (forward.closed[potentials.packing.lasts] + _ends(potentials, 1)).logsumexp(dim=1)


def _both_sweeps(potentials: Potentials, margin: Margin | None) -> tuple[Sweep, Sweep]:
    return _sweep(potentials, margin, direction=1), _sweep(potentials, margin, direction=-1)


def _sweep(potentials: Potentials, margin: Margin | None, direction: int) -> Sweep:
    scores = potentials.scores.double()
    too_wide = _too_wide(potentials)
    sweep = Sweep(torch.empty_like(scores), torch.empty_like(scores))
    steps = _steps(potentials.packing, direction)
    transitions_into = _transitions_into(potentials)
    opening, closing = _bounds(potentials)[::direction]
    earned = _earned(potentials, margin, direction)
    running = scores.new_full((len(steps[0]), *too_wide.shape), -math.inf)
    entering = _ends(potentials, int(direction < 0))[potentials.packing.sentence[steps[0]]]
    for position, rows in enumerate(steps):
        if position:
            joins = transitions_into(rows) if direction > 0 else transitions_into(rows + 1).mT
            entering = (sweep.closed[rows - direction, :, None] + joins).logsumexp(dim=1)
        running = _extend(running, entering + opening[rows], scores[rows], too_wide)
        sweep.entering[rows] = entering
        sweep.closed[rows] = (running + earned(rows)).logsumexp(dim=2) + closing[rows]
    return sweep


def _bounds(potentials: Potentials) -> tuple[Float[Tensor, "token label"], ...]:
    if potentials.bounds is None:
        return (torch.zeros_like(potentials.scores),) * 2
    return potentials.bounds.unbind(dim=1)


def _earned(
    potentials: Potentials, margin: Margin | None, direction: int
) -> Callable[[Tensor], Float[Tensor, "token label width"] | float]:
    """What the margin adds to each segment that ends at some tokens, going this way."""
    if margin is None:
        return lambda _: 0.0
    gold, device = margin.gold, potentials.scores.device
    widths = gold.widths if direction > 0 else gold.widths_at_firsts()
    label = torch.arange(potentials.scores.shape[1], device=device)[:, None]
    width = torch.arange(1, max(potentials.max_widths) + 1, device=device)
    costs = margin.costs.double()[potentials.packing.sentence]

    def earned(rows: Tensor) -> Tensor:
        is_gold = (gold.labels[rows, None, None] == label) & (widths[rows, None, None] == width)
        return torch.where(is_gold, -costs[rows, 1, :, None], costs[rows, 0, :, None])

    return earned


def _ends(potentials: Potentials, side: int) -> Float[Tensor, "sentence label"]:
    """The transitions from each sentence's start (side 0) or to its end (side 1)."""
    packing = potentials.packing
    transitions = potentials.transitions.double()
    ends = transitions[:-1, -1] if side else transitions[-1, :-1]
    return torch.where(packing.cuts[:, side, None], 0.0, ends)


def _transitions_into(
    potentials: Potentials,
) -> Callable[[Tensor | slice], Float[Tensor, "#token label label"]]:
    shared = potentials.transitions.double()[None, :-1, :-1]
    edges = potentials.edges
    if edges is None:
        return lambda _: shared
    padded = edges.padded()
    return lambda tokens: shared + padded[tokens][:, edges.columns]


def _extend(
    running: Float[Tensor, "earlier label width"],
    entering: Float[Tensor, "sentence label"],
    scores: Float[Tensor, "sentence label"],
    too_wide: Tensor,
) -> Float[Tensor, "sentence label width"]:
    """Grow every unfinished segment by one token, and start a new one for each label."""
    grown = torch.cat([entering[:, :, None], running[: len(scores), :, :-1]], dim=2)
    return (grown + scores[:, :, None]).masked_fill(too_wide, -math.inf)


def _trace_back(
    packing: Packing,
    steps: list[Tensor],
    final_labels: Int[Tensor, " sentence"],
    best_width: Int[Tensor, "token label"],
    best_previous: Int[Tensor, "token label"],
) -> Segmentation:
    path = Segmentation(torch.empty_like(packing.sentence), torch.empty_like(packing.sentence))
    labels = final_labels[packing.sentence[steps[0]]]
    unvisited = torch.zeros_like(labels)  # tokens of the current segment still to the left
    for rows in reversed(steps):
        count = len(rows)
        label = labels[:count]
        width = best_width[rows, label] * (unvisited[:count] == 0)
        path.labels[rows], path.widths[rows] = label, width
        unvisited[:count] += width - 1
        labels[:count] = torch.where(unvisited[:count] == 0, best_previous[rows, label], label)
    return path


def _steps(packing: Packing, direction: int = 1) -> list[Int[Tensor, " sentence"]]:
    """Each position's tokens, longest sentence first, so that the live sentences are a prefix."""
    order = np.argsort(-packing.lengths, kind="stable")
    lengths = packing.lengths[order]
    origins = packing.offsets[order] + (0 if direction == 1 else lengths - 1)
    rows = [origins[lengths > position] + direction * position for position in range(lengths[0])]
    return list(packing.tensor(np.concatenate(rows)).split([len(row) for row in rows]))


def _too_wide(potentials: Potentials) -> Tensor:
    limits = potentials.packing.tensor(np.array(potentials.max_widths))
    return torch.arange(max(potentials.max_widths), device=limits.device) >= limits[:, None]
