"""The recursions in numba, over arrays laid out as in `backend.Potentials`.

Each kernel fills its outputs for the sentences between the `offsets` it is given, and releases
the GIL, so threads can share a call. A row of `links` is a source, a target and their column of
`edges`.
"""

import numpy as np

from hpner.structs.jit import Flags, Floats, Ints, kernel


@kernel
def best_path(
    offsets: Ints,
    is_cut: Flags,
    costs: Floats,
    scores: Floats,
    transitions: Floats,
    edges: Floats,
    links: Ints,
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
    local = transitions.copy()

    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        for label in range(size):
            local[size, label] = 0.0 if is_cut[sentence, 0] else transitions[size, label]
            local[label, size] = 0.0 if is_cut[sentence, 1] else transitions[label, size]
        for position in range(length):
            token = start + position
            for link in range(len(links)):
                source, target = links[link, 0], links[link, 1]
                local[source, target] = transitions[source, target] + edges[token, links[link, 2]]
            for label in range(size):
                entering[label] = -np.inf if position else local[size, label]
            for source in range(size if position else 0):
                before = closed[position - 1, source]
                for label in range(size):
                    entering[label] = max(entering[label], before + local[source, label])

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
            for link in range(len(links) if following < size else 0):
                source, target = links[link, 0], links[link, 1]
                if target == following:
                    edge = edges[start + position + 1, links[link, 2]]
                    local[source, target] = transitions[source, target] + edge
            for source in range(size):
                value = closed[position, source] + local[source, following]
                if value > best:
                    best, label = value, source
            width = best_width[position, label]
            for token in range(start + position - width + 1, start + position + 1):
                labels[token], widths[token] = label, 0
            widths[start + position] = width
            position -= width


@kernel
def expectations(
    offsets: Ints,
    is_cut: Flags,
    log_partition: Floats,
    counts: Floats,
    scores: Floats,
    transitions: Floats,
    edges: Floats,
    links: Ints,
    max_widths: Ints,
    marginals: Floats,
    edge_marginals: Floats,
) -> None:
    size = len(max_widths)
    work = _workspace(offsets, transitions, edges, max_widths)
    factors, boosts, tables, scales, _ = work
    inside = np.empty(size)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        own = scores[start:stop], edges[start:stop], is_cut[sentence]
        total = _both_sweeps(*own, links, max_widths, *work)
        log_partition[sentence] = total
        inside[:] = 0.0
        for position in range(stop - start):
            # Each weight undoes the scales of a forward and a backward table that meet.
            start_weight = np.exp(scales[0, position, 0] + scales[1, position, 1] - total)
            end_weight = np.exp(scales[0, position, 1] + scales[1, position, 0] - total)
            for link in range(len(links) if position < stop - start - 1 else 0):
                source, target, column = links[link, 0], links[link, 1], links[link, 2]
                factor = factors[2, source, target] * boosts[position + 1, column]
                factors[0, source, target] = factor
                around = tables[0, 1, position, source] * tables[1, 1, position + 1, target]
                edge_marginals[start + position + 1, column] += around * factor * end_weight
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


@kernel
def surroundings(
    offsets: Ints,
    is_cut: Flags,
    log_partition: Floats,
    scores: Floats,
    transitions: Floats,
    edges: Floats,
    links: Ints,
    max_widths: Ints,
    labels: Ints,
    before: Floats,
    after: Floats,
) -> None:
    work = _workspace(offsets, transitions, edges, max_widths)
    _, _, tables, scales, _ = work
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        own = scores[start:stop], edges[start:stop], is_cut[sentence]
        total = _both_sweeps(*own, links, max_widths, *work)
        log_partition[sentence] = total
        for position in range(stop - start):
            label, token = labels[start + position], start + position
            before[token] = np.log(tables[0, 0, position, label]) + scales[0, position, 0]
            after[token] = np.log(tables[1, 0, position, label]) + scales[1, position, 0]


@kernel
def _workspace(
    offsets: Ints, transitions: Floats, edges: Floats, max_widths: Ints
) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Tables are [direction, entering or closed, position, label]; scales are their logs' units.

    Factors are each direction's at the token in hand, and then the transitions' own. Boosts are
    what the edges multiply them by.
    """
    size, longest = len(max_widths), np.diff(offsets).max()
    factors = np.empty((3, size + 1, size + 1))
    for source in range(size + 1):
        for target in range(size + 1):
            factor = factors[2, source, target] = np.exp(transitions[source, target])
            factors[0, source, target] = factors[1, target, source] = factor
    tables, scales = np.empty((3, 2, longest, size)), np.empty((2, longest, 2))
    boosts = np.empty((longest, edges.shape[1]))
    return factors, boosts, tables, scales, np.empty((size, max_widths.max()))


@kernel
def _both_sweeps(
    scores: Floats,
    edges: Floats,
    is_cut: Flags,
    links: Ints,
    max_widths: Ints,
    factors: Floats,
    boosts: Floats,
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
        for column in range(edges.shape[1]):
            boosts[position, column] = np.exp(np.float64(edges[position, column]))
    for label in range(size):
        factors[0, size, label] = 1.0 if is_cut[0] else factors[2, size, label]
        factors[1, size, label] = 1.0 if is_cut[1] else factors[2, label, size]

    for direction in range(2):
        entering, closed, factor = tables[direction, 0], tables[direction, 1], factors[direction]
        scale, shrink, previous = 0.0, 1.0, 0
        for step in range(length):
            position = length - 1 - step if direction else step
            for link in range(len(links) if step else 0):
                boost = boosts[position + direction, links[link, 2]]
                boosted = factors[2, links[link, 0], links[link, 1]] * boost
                factor[links[link, direction], links[link, 1 - direction]] = boosted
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
        ending += tables[0, 1, length - 1, label] * factors[1, size, label]
    return scales[0, length - 1, 1] + np.log(ending)  # type: ignore[no-any-return]
