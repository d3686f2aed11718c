"""The recursions in numba. They visit only the transitions that are allowed.

Each kernel fills its outputs for the sentences from `begin` to `end`, and releases the GIL, so
threads can share a call.
"""

from typing import NamedTuple

import numpy as np

from hpner.structs.jit import Flags, Floats, Ints, kernel


class Problem(NamedTuple):
    """`backend.Potentials` and a `Margin` as arrays. One that is absent has no rows."""

    offsets: Ints
    is_cut: Flags
    scores: Floats
    transitions: Floats
    max_widths: Ints
    bounds: Floats
    edges: Floats
    columns: Ints
    gold_labels: Ints
    gold_widths: Ints
    costs: Floats


class _Links(NamedTuple):
    """The allowed transitions. Those into a label lie from its `starts` to the next label's."""

    starts: Ints
    origins: Ints
    values: Floats
    columns: Ints


class _Tables(NamedTuple):
    """Masses by [direction, position, label], and the logs of their units.

    `entering` is all up to a segment that starts at a token, and `closed` all through one that
    ends there. The rest are exponentials of a sentence's scores, and room to work.
    """

    entering: Floats
    closed: Floats
    entering_scale: Floats
    closed_scale: Floats
    emissions: Floats
    peaks: Floats
    bounds: Floats
    boosts: Floats
    gold_widths: Ints
    running: Floats
    joins: Floats


@kernel
def best_path(problem: Problem, begin: int, end: int, labels: Ints, widths: Ints) -> None:
    offsets, is_cut, max_widths = problem.offsets, problem.is_cut, problem.max_widths
    scores, transitions, bounds = problem.scores, problem.transitions, problem.bounds
    edges, columns = problem.edges, problem.columns
    gold_labels, gold_widths, costs = problem.gold_labels, problem.gold_widths, problem.costs
    size = len(max_widths)
    longest = np.diff(offsets[begin : end + 1]).max()
    starts, origins, values, link_columns = _links(transitions, columns)
    joins = values.copy()
    is_plain = max_widths.max() == 1 and not len(bounds) and not len(costs)
    closed, best_width = np.empty((longest, size)), np.ones((longest, size), np.int64)
    entering, running = np.empty(size), np.empty((size, max_widths.max()))

    for sentence in range(begin, end):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for position in range(length):
            token = start + position
            for link in range(len(joins) if len(edges) else 0):
                if link_columns[link] >= 0:
                    joins[link] = values[link] + edges[token, link_columns[link]]
            for label in range(size):
                best = -np.inf
                if position == 0:
                    best = 0.0 if is_cut[sentence, 0] else transitions[size, label]
                else:
                    for link in range(starts[label], starts[label + 1]):
                        best = max(
                            best, closed[np.uint64(position - 1), origins[link]] + joins[link]
                        )
                entering[label] = best
            if is_plain:  # the common case, spared the rest
                for label in range(size):
                    closed[position, label] = entering[label] + scores[token, label]
                continue

            for label in range(size):
                opening, closing, cost, refund, gold_width = 0.0, 0.0, 0.0, 0.0, 0
                if len(bounds):
                    opening, closing = bounds[token, 0, label], bounds[token, 1, label]
                if len(costs):
                    cost, refund = costs[sentence, 0, label], costs[sentence, 1, label]
                    gold_width = gold_widths[token] if gold_labels[token] == label else 0
                best, choice = -np.inf, 1
                for width in range(min(max_widths[label], position + 1), 0, -1):
                    value = running[label, width - 2] if width > 1 else entering[label] + opening
                    value += scores[token, label]
                    running[label, width - 1] = value
                    value += -refund if width == gold_width else cost
                    if value >= best:
                        best, choice = value, width
                closed[position, label], best_width[position, label] = best + closing, choice

        # Finding each best origin again here is cheaper than recording them all above.
        label, best = 0, -np.inf
        position = length - 1
        for last in range(size):
            ending = 0.0 if is_cut[sentence, 1] else transitions[last, size]
            if closed[position, last] + ending > best:
                best, label = closed[position, last] + ending, last
        while position >= 0:
            width = best_width[position, label]
            for token in range(start + position - width + 1, start + position + 1):
                labels[token], widths[token] = label, 0
            widths[start + position] = width
            position -= width
            following = label
            label, best = 0, -np.inf
            for link in range(starts[following], starts[following + np.int64(position >= 0)]):
                join = values[link]
                if link_columns[link] >= 0:
                    join += edges[start + position + 1, link_columns[link]]
                if closed[position, origins[link]] + join > best:
                    best, label = closed[position, origins[link]] + join, np.int64(origins[link])  # type: ignore[assignment]


@kernel
def expectations(
    problem: Problem,
    begin: int,
    end: int,
    log_partition: Floats,
    marginals: Floats,
    counts: Floats,
    edge_marginals: Floats,
    bound_marginals: Floats,
) -> None:
    size = len(problem.max_widths)
    tables, factors = _workspace(problem, begin, end)
    entering, entering_scale = tables.entering, tables.entering_scale
    closed, closed_scale = tables.closed, tables.closed_scale
    starts, origins, values, columns = factors[0]
    boosts = tables.boosts
    inside, by_link = np.empty(size), np.empty(len(values))
    for sentence in range(begin, end):
        start, stop = problem.offsets[sentence], problem.offsets[sentence + 1]
        total = log_partition[sentence] = _both_sweeps(problem, sentence, factors, tables)
        inside[:] = 0.0
        by_link[:] = 0.0
        end_weight = 0.0
        for position in range(stop - start):
            token = start + position
            for label in range(size if position else 0):
                onward = closed[1, position, label] * end_weight
                for link in range(starts[label], starts[label + 1]):
                    mass = closed[0, np.uint64(position - 1), origins[link]] * onward
                    if columns[link] >= 0:
                        mass *= boosts[position, columns[link]]
                        edge_marginals[token, columns[link]] += mass * values[link]
                    by_link[link] += mass
            # Each weight undoes the scales of a forward and a backward table that meet.
            start_weight = np.exp(entering_scale[0, position] + closed_scale[1, position] - total)
            end_weight = np.exp(closed_scale[0, position] + entering_scale[1, position] - total)
            for label in range(size):
                opens = entering[0, position, label] * closed[1, position, label] * start_weight
                closes = closed[0, position, label] * entering[1, position, label] * end_weight
                marginals[token, label] = inside[label] + opens
                inside[label] += opens - closes
                if len(bound_marginals):
                    bound_marginals[token, 0, label] = opens
                    bound_marginals[token, 1, label] = closes
                if position == 0 and not problem.is_cut[sentence, 0]:
                    counts[sentence, size, label] = opens
                if token == stop - 1 and not problem.is_cut[sentence, 1]:
                    counts[sentence, label, size] = closes
        for label in range(size):
            for link in range(starts[label], starts[label + 1]):
                counts[sentence, origins[link], label] = by_link[link] * values[link]


@kernel
def surroundings(
    problem: Problem, begin: int, end: int, starts: Ints, tokens: Ints, labels: Ints, logs: Floats
) -> None:
    """Answer each sentence's queries, which lie from its `starts`. One with none is passed over."""
    tables, factors = _workspace(problem, begin, end)
    entering, entering_scale = tables.entering, tables.entering_scale
    for sentence in range(begin, end):
        if starts[sentence] == starts[sentence + 1]:
            continue
        total = _both_sweeps(problem, sentence, factors, tables)
        for query in range(starts[sentence], starts[sentence + 1]):
            logs[query] = -total
            for side in range(2):
                position = tokens[side, query] - problem.offsets[sentence]
                mass = entering[side, position, labels[side, query]]
                logs[query] += np.log(mass) + entering_scale[side, position]


@kernel
def _links(transitions: Floats, columns: Ints) -> _Links:
    """List the allowed transitions. Unsigned indices spare numba a test for a negative one."""
    size = len(transitions) - 1
    count = 0
    starts, origins = np.zeros(size + 1, np.uint64), np.empty(size * size, np.uint64)
    values, link_columns = np.empty(size * size), np.empty(size * size, np.int64)
    for label in range(size):
        for origin in range(size):
            if transitions[origin, label] > -np.inf:
                origins[count], values[count] = origin, transitions[origin, label]
                link_columns[count] = columns[origin, label] if len(columns) else -1
                count += 1
        starts[label + 1] = count
    return _Links(starts, origins[:count], values[:count], link_columns[:count])


@kernel
def _workspace(problem: Problem, begin: int, end: int) -> tuple[_Tables, tuple[_Links, _Links]]:
    """Allocate the tables, and list each direction's links with their values exponentiated."""
    size = len(problem.max_widths)
    longest = np.diff(problem.offsets[begin : end + 1]).max()
    forward = _links(problem.transitions, problem.columns)
    backward = _links(problem.transitions.T.copy(), problem.columns.T.copy())
    for values in (forward.values, backward.values):
        for link in range(len(values)):
            values[link] = np.exp(values[link])
    tables = _Tables(
        entering=np.empty((2, longest, size)),
        closed=np.empty((2, longest, size)),
        entering_scale=np.empty((2, longest)),
        closed_scale=np.empty((2, longest)),
        emissions=np.empty((longest, size)),
        peaks=np.empty(longest),
        bounds=np.ones((2, longest, size)),
        boosts=np.empty((longest, problem.edges.shape[1])),
        gold_widths=np.zeros((2, longest), np.int64),
        running=np.empty((size, problem.max_widths.max())),
        joins=np.empty(len(forward.values)),
    )
    return tables, (forward, backward)


@kernel
def _exponentiate(problem: Problem, sentence: int, tables: _Tables) -> None:
    start, stop = problem.offsets[sentence], problem.offsets[sentence + 1]
    scores, size = problem.scores, len(problem.max_widths)
    emissions, peaks, bounds, boosts = tables.emissions, tables.peaks, tables.bounds, tables.boosts
    gold_widths = tables.gold_widths
    for token in range(start, stop):
        position = token - start
        peak = scores[token, 0]
        for label in range(1, size):
            peak = max(peak, scores[token, label])
        peaks[position] = peak
        for label in range(size):
            emissions[position, label] = np.exp(np.float64(scores[token, label]) - peak)
        for column in range(boosts.shape[1]):
            boosts[position, column] = np.exp(np.float64(problem.edges[token, column]))
        for side in range(2 if len(problem.bounds) else 0):
            for label in range(size):
                bounds[side, position, label] = np.exp(
                    np.float64(problem.bounds[token, side, label])
                )
        if len(problem.costs):  # going backward, a segment ends at its first token
            width = gold_widths[0, position] = problem.gold_widths[token]
            gold_widths[1, position] = 0
            if 0 < width <= position + 1:
                gold_widths[1, position + 1 - width] = width


@kernel
def _both_sweeps(
    problem: Problem, sentence: int, factors: tuple[_Links, _Links], tables: _Tables
) -> float:
    """Fill the tables and give the log partition. Scaled masses need no logarithm for each cell."""
    _exponentiate(problem, sentence, tables)
    entering, entering_scale = tables.entering, tables.entering_scale
    closed, closed_scale = tables.closed, tables.closed_scale
    emissions, peaks, bounds, boosts = tables.emissions, tables.peaks, tables.bounds, tables.boosts
    gold_widths, running, joins = tables.gold_widths, tables.running, tables.joins
    max_widths, transitions = problem.max_widths, problem.transitions
    has_costs = len(problem.costs)
    start, size = problem.offsets[sentence], len(max_widths)
    length = problem.offsets[sentence + 1] - start
    is_plain = running.shape[1] == 1 and not len(problem.bounds) and not has_costs
    if has_costs:
        false_factors = np.exp(problem.costs[sentence, 0])
        gold_factors = np.exp(-problem.costs[sentence, 1])
    else:
        false_factors = gold_factors = np.ones(size)

    for direction in range(2):
        starts, origins, values, columns = factors[direction]
        weights = joins if boosts.shape[1] else values
        scale, shrink, previous = 0.0, 1.0, np.uint64(0)
        for step in range(length):
            position = np.uint64(length - 1 - step if direction else step)
            for link in range(len(values) if step and boosts.shape[1] else 0):
                column = columns[link]
                later = max(position, previous)
                joins[link] = values[link] * boosts[later, column] if column >= 0 else values[link]
            total = 0.0
            for label in range(size):
                mass = 0.0
                if step:
                    for link in range(starts[label], starts[label + 1]):
                        mass += closed[direction, previous, origins[link]] * weights[link]
                elif problem.is_cut[sentence, direction]:
                    mass = 1.0
                else:
                    mass = np.exp(
                        transitions[label, size] if direction else transitions[size, label]
                    )
                entering[direction, position, label] = mass
                mass *= emissions[position, label]
                if not is_plain:
                    is_gold = has_costs and problem.gold_labels[start + np.int64(position)] == label
                    gold_width = gold_widths[direction, position] if is_gold else 0
                    fresh = mass * bounds[direction, position, label]
                    growth = emissions[position, label] * shrink
                    mass = 0.0
                    for width in range(min(max_widths[label], step + 1), 0, -1):
                        grown = running[label, width - 2] * growth if width > 1 else fresh
                        running[label, width - 1] = grown
                        mass += grown * (
                            gold_factors[label] if width == gold_width else false_factors[label]
                        )
                    mass *= bounds[1 - direction, position, label]
                closed[direction, position, label] = mass
                total += mass
            shrink = 1.0 / total
            previous = position
            for label in range(size):
                closed[direction, position, label] *= shrink
            entering_scale[direction, position] = scale
            scale += peaks[position] + np.log(total)
            closed_scale[direction, position] = scale

    ending = 0.0
    for label in range(size):
        ending += closed[0, length - 1, label] * entering[1, length - 1, label]
    return closed_scale[0, length - 1] + np.log(ending)
