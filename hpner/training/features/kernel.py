"""A feature model's epoch on the CPU, in numba, one piece of a sentence at a time.

A piece takes microseconds, so its scores, inference and update are all one compiled loop. The
tests hold it to `Lattice`. Unsigned indices spare numba a check for negative ones.
"""

from typing import NamedTuple

import numpy as np

from hpner.structs.jit import Flags, Floats, Ints, kernel

_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_HALF_A_WORD, _ONE = np.uint64(32), np.uint64(1)


class Graph(NamedTuple):
    """The allowed pairs of tags. The first `rich` have edge weights, as in `FeatureTable`.

    `pair_of` is -1 for a forbidden pair, and `can_start` is by tag.
    """

    sources: Ints
    targets: Ints
    pair_of: Ints
    can_start: Flags
    rich: int
    edge_starts: Ints
    edge_pairs: Ints


class Weights(NamedTuple):
    nodes: Floats
    edges: Floats
    transitions: Floats


class Step(NamedTuple):
    """How a piece's gradient is subtracted from the weights."""

    is_perceptron: bool
    rate: float
    largest_loss: float = np.inf  # a piece with a larger loss moves at a lower rate
    negligible: float = 0.0  # a token with no larger gradient moves no weight
    dropout: float = 0.0
    seed: int = 0
    time: float = 0.0  # weighs the updates that are kept for averaging
    tick: float = 0.0  # the time that a piece takes. At zero, no updates are kept


class _Piece(NamedTuple):
    """The piece in hand. Inference turns `nodes`, `edges` and `joins` into their gradients."""

    rows: Ints
    row_counts: Ints
    nodes: Floats
    edges: Floats
    joins: Floats


@kernel
def run_pieces(
    order: Ints,
    offsets: Ints,
    is_cut: Flags,
    rows: Ints,
    gold: Ints,
    graph: Graph,
    step: Step,
    row_rates: Floats,
    weights: Weights,
    moved: Weights,
    lag: Weights,
) -> float:
    """Train on the pieces in order, and give their summed loss. `moved` may be `weights` itself."""
    tags = len(graph.pair_of)
    pairs = len(graph.sources)
    longest = np.diff(offsets).max()
    piece = _Piece(
        rows=np.empty((longest, rows.shape[1]), np.uint32),
        row_counts=np.empty(longest, np.int64),
        nodes=np.empty((longest, tags), np.float32),
        edges=np.empty((longest, graph.rich), np.float32),
        joins=np.empty(pairs, np.float32),
    )
    forward, emissions = np.empty((longest, tags)), np.empty((longest, tags))
    vectors = np.empty((3, max(tags, pairs)))
    state = np.uint64(step.seed)
    gain = np.float32(1 / (1 - step.dropout))
    total = 0.0
    time = step.time
    for index in order:
        start, stop = offsets[index], offsets[index + 1]
        path = gold[start:stop]
        opens, closes = not is_cut[index, 0], not is_cut[index, 1]
        state = _keep_rows(rows[start:stop], step.dropout, state, piece)
        _score(len(path), opens, closes, gain, graph, weights, piece)
        loss = -_path_score(path, graph, piece)
        if step.is_perceptron:
            loss += _best_path(len(path), graph, piece, forward)
        else:
            loss += _marginals(len(path), graph, piece, forward, emissions, vectors)
        _count_path(path, -1.0, graph, piece)

        rate = step.rate * (step.largest_loss / loss if loss > step.largest_loss else 1.0)
        common = path, opens, closes, gain, step.negligible
        _update(*common, rate, row_rates, graph, piece, moved)
        if step.tick:
            _update(*common, rate * time, row_rates, graph, piece, lag)
        total += loss
        time += step.tick
    return total


@kernel
def _keep_rows(rows: Ints, dropout: float, state: np.uint64, piece: _Piece) -> np.uint64:
    """Drop features out by Knuth's linear congruential generator, and give its new state."""
    least = np.uint64(dropout * 2**32)
    for token in range(len(rows)):
        count = np.uint64(0)
        for template in range(rows.shape[1]):
            state = state * _MULTIPLIER + _INCREMENT
            row = piece.rows[token, count] = rows[token, template]
            count += np.uint64((row != 0) & (state >> _HALF_A_WORD >= least))
        piece.row_counts[token] = count
    return state


@kernel
def _score(
    length: int,
    opens: bool,
    closes: bool,
    gain: np.float32,
    graph: Graph,
    weights: Weights,
    piece: _Piece,
) -> None:
    """Fill in a piece's scores. The sentence's start and end go with its first and last token."""
    tags, nodes, edges = len(graph.pair_of), piece.nodes, piece.edges
    for pair in range(len(piece.joins)):
        piece.joins[pair] = weights.transitions[graph.sources[pair], graph.targets[pair]]
    for token in range(length):
        for tag in range(tags):
            nodes[token, tag] = 0
        for slot in range(piece.row_counts[token]):
            row = piece.rows[token, slot]
            for tag in range(tags):
                nodes[token, tag] += gain * weights.nodes[row, tag]
    for token in range(1, length if graph.rich else 0):
        for pair in range(graph.rich):
            edges[token, pair] = 0
        for slot in range(piece.row_counts[token]):
            row = piece.rows[token, slot]
            for edge in range(graph.edge_starts[row], graph.edge_starts[row + _ONE]):
                edges[token, graph.edge_pairs[edge]] += gain * weights.edges[edge]
    for tag in range(tags):
        if opens:
            nodes[0, tag] += weights.transitions[tags, tag] if graph.can_start[tag] else -np.inf
        if closes:
            nodes[length - 1, tag] += weights.transitions[tag, tags]


@kernel
def _path_score(path: Ints, graph: Graph, piece: _Piece) -> float:
    score = np.float64(piece.nodes[0, path[0]])
    for token in range(1, len(path)):
        pair = graph.pair_of[path[token - 1], path[token]]
        score += piece.nodes[token, path[token]] + piece.joins[pair]
        score += piece.edges[token, pair] if pair < graph.rich else 0.0
    return float(score)


@kernel
def _count_path(path: Ints, weight: float, graph: Graph, piece: _Piece) -> None:
    piece.nodes[0, path[0]] += weight
    for token in range(1, len(path)):
        pair = graph.pair_of[path[token - 1], path[token]]
        piece.nodes[token, path[token]] += weight
        piece.joins[pair] += weight
        if pair < graph.rich:
            piece.edges[token, pair] += weight


@kernel
def _best_path(length: int, graph: Graph, piece: _Piece, best: Floats) -> float:
    """Find the best path by Viterbi, give its score, and leave its counts in the piece."""
    tags, nodes, edges, joins = len(graph.pair_of), piece.nodes, piece.edges, piece.joins
    for token in range(length):
        for tag in range(tags):
            best[token, tag] = -np.inf if token else 0.0
        for pair in range(len(joins) if token else 0):
            join = joins[pair] + (edges[token, pair] if pair < graph.rich else 0.0)
            value = best[token - 1, graph.sources[pair]] + join
            target = graph.targets[pair]
            best[token, target] = max(best[token, target], value)
        for tag in range(tags):
            best[token, tag] += nodes[token, tag]

    path = np.empty(length, np.int64)
    path[-1] = np.argmax(best[length - 1])
    score: float = best[length - 1, path[-1]]
    for token in range(length - 1, 0, -1):
        top, path[token - 1] = -np.inf, 0
        for tag in range(tags):
            pair = graph.pair_of[tag, path[token]]
            if pair >= 0:
                join = joins[pair] + (edges[token, pair] if pair < graph.rich else 0.0)
                if best[token - 1, tag] + join > top:
                    top, path[token - 1] = best[token - 1, tag] + join, tag
    nodes[:length].fill(0)
    edges[:length].fill(0)
    joins.fill(0)
    _count_path(path, 1.0, graph, piece)
    return score


@kernel
def _marginals(
    length: int, graph: Graph, piece: _Piece, forward: Floats, emissions: Floats, vectors: Floats
) -> float:
    """Give the log partition, and leave marginals in the piece, by scaled forward-backward."""
    tags, nodes, edges, joins = len(graph.pair_of), piece.nodes, piece.edges, piece.joins
    sources, targets, rich = graph.sources, graph.targets, graph.rich
    factors, backward, following = vectors[0], vectors[1], vectors[2]
    for pair in range(len(joins)):
        factors[pair] = _exp(joins[pair])
        joins[pair] = 0
    log_partition = 0.0
    for token in range(length):
        peak = nodes[token, 0]
        for tag in range(tags):
            peak = max(peak, nodes[token, tag])
            forward[token, tag] = 0.0 if token else 1.0
        for pair in range(rich if token else 0):
            edges[token, pair] = _exp(edges[token, pair])
        for pair in range(len(joins) if token else 0):
            factor = factors[pair] * (edges[token, pair] if pair < rich else 1.0)
            forward[token, targets[pair]] += forward[token - 1, sources[pair]] * factor
        total = 0.0
        for tag in range(tags):
            emissions[token, tag] = _exp(nodes[token, tag] - peak)
            total += forward[token, tag] * emissions[token, tag]
        for tag in range(tags):
            emissions[token, tag] /= total
            forward[token, tag] *= emissions[token, tag]
        log_partition += peak + np.log(total)

    backward[:tags] = 1.0
    for token in range(length - 1, -1, -1):
        for tag in range(tags):
            nodes[token, tag] = forward[token, tag] * backward[tag]
            following[tag] = backward[tag] * emissions[token, tag]
            backward[tag] = 0.0
        for pair in range(len(joins) if token else 0):
            factor = factors[pair] * (edges[token, pair] if pair < rich else 1.0)
            mass = factor * following[targets[pair]]
            backward[sources[pair]] += mass
            mass *= forward[token - 1, sources[pair]]
            joins[pair] += mass
            if pair < rich:
                edges[token, pair] = mass
    return log_partition


@kernel
def _exp(score: np.float32) -> np.float32:
    """Exponentiate within float32's range, so that no wild step leaves a piece with no path."""
    return np.float32(np.exp(min(max(score, np.float32(-80)), np.float32(80))))


@kernel
def _update(
    gold: Ints,
    opens: bool,
    closes: bool,
    gain: np.float32,
    negligible: float,
    rate: float,
    row_rates: Floats,
    graph: Graph,
    piece: _Piece,
    moved: Weights,
) -> None:
    """Subtract a piece's gradient. Transitions move at the rate of row 0, which no feature has."""
    tags = len(graph.pair_of)
    nodes = piece.nodes
    shared = rate * row_rates[0]
    for pair in range(len(piece.joins)):
        moved.transitions[graph.sources[pair], graph.targets[pair]] -= shared * piece.joins[pair]
    for tag in range(tags):
        moved.transitions[tags, tag] -= shared * nodes[0, tag] * opens
        moved.transitions[tag, tags] -= shared * nodes[len(gold) - 1, tag] * closes
    doubt = 0.0
    for token in range(len(gold)):
        doubt_before, doubt = doubt, -nodes[token, gold[token]]
        for slot in range(piece.row_counts[token] if doubt > negligible else 0):
            row = piece.rows[token, slot]
            size = np.float32(rate * gain * row_rates[row])
            for tag in range(tags):
                moved.nodes[row, tag] -= size * nodes[token, tag]
        has_edges = graph.rich > 0 and token > 0 and doubt + doubt_before > negligible
        for slot in range(piece.row_counts[token] if has_edges else 0):
            row = piece.rows[token, slot]
            size = np.float32(rate * gain * row_rates[row])
            for edge in range(graph.edge_starts[row], graph.edge_starts[row + _ONE]):
                moved.edges[edge] -= size * piece.edges[token, graph.edge_pairs[edge]]
