"""The recursions in Triton, in log space. One program walks one sentence in one direction.

A step reads the last one's table from memory, a tile at a time, so any number of labels fits.
Unfinished segments lie in a ring: the one that starts at step `s` has slot `s % SLOTS`.
"""

import triton
import triton.language as tl

_NEVER = tl.constexpr(float("-inf"))


@triton.jit
def sweep(
    offsets: tl.tensor,
    cuts: tl.tensor,
    scores: tl.tensor,
    transitions: tl.tensor,
    max_widths: tl.tensor,
    bounds: tl.tensor,
    edges: tl.tensor,
    columns: tl.tensor,
    gold_labels: tl.tensor,
    gold_widths: tl.tensor,
    costs: tl.tensor,
    entering_table: tl.tensor,
    closed_table: tl.tensor,
    best_origins: tl.tensor,
    best_widths: tl.tensor,
    tokens: tl.int64,
    edge_count: tl.int64,
    SIZE: tl.constexpr,
    LABELS: tl.constexpr,
    TILE: tl.constexpr,
    SLOTS: tl.constexpr,
) -> None:
    """Sum over paths or, given `best_origins`, maximize. What a lattice lacks is None."""
    sentence, direction = tl.program_id(0), tl.program_id(1)
    start = tl.load(offsets + sentence)
    length = tl.load(offsets + sentence + 1) - start
    label, slot = tl.arange(0, LABELS), tl.arange(0, SLOTS)[None, :]
    is_label = label < SIZE
    widest = tl.load(max_widths + label, is_label, 0)[:, None]
    # Going backward, the matrices are read transposed.
    origin_stride, label_stride = SIZE + 1 - direction * SIZE, 1 + direction * SIZE
    entering = _load(transitions + SIZE * origin_stride + label * label_stride, is_label)
    entering = tl.where(tl.load(cuts + 2 * sentence + direction) != 0, 0.0, entering)
    running = tl.full((LABELS, SLOTS), _NEVER, tl.float64)

    step = length * 0
    while step < length:
        token = start + tl.where(direction == 0, step, length - 1 - step)
        previous, row = token - 1 + 2 * direction, (direction * tokens + token) * SIZE + label
        if step > 0:
            entering = tl.full((LABELS,), _NEVER, tl.float64)
            origins = tl.zeros((LABELS,), tl.int32)
            for tile in range(0, SIZE, TILE):
                origin = tile + tl.arange(0, TILE)[:, None]
                is_link = (origin < SIZE) & is_label[None, :]
                link = origin * origin_stride + label[None, :] * label_stride
                before = closed_table + (direction * tokens + previous) * SIZE + origin
                joins = _load(transitions + link, is_link)
                if edges is not None:
                    column = tl.load(columns + link, is_link, -1)
                    later = tl.maximum(token, previous)
                    joins += tl.load(edges + later * edge_count + column, column >= 0, 0.0)
                arriving = _load(before, origin < SIZE) + joins
                if best_origins is not None:
                    best = tl.max(arriving, 0)
                    first = tl.min(tl.where(arriving == best[None, :], origin, SIZE), 0)
                    origins = tl.where(best > entering, first, origins)
                    entering = tl.maximum(entering, best)
                else:
                    entering = _log_add(entering, arriving, 0)
            if best_origins is not None:
                tl.store(best_origins + row, origins, is_label)

        opened = entering
        if bounds is not None:
            opened += _load(bounds + (2 * token + direction) * SIZE + label, is_label)
        width = (step - slot + SLOTS) % SLOTS + 1
        running = tl.where(width == 1, opened[:, None], running)
        running += _load(scores + token * SIZE + label, is_label)[:, None]
        ending = tl.where(width <= widest, running, _NEVER)
        if costs is not None:
            is_gold = label[:, None] == tl.load(gold_labels + token)
            is_gold &= width == tl.load(gold_widths + direction * tokens + token)
            cost = costs + 2 * sentence * SIZE + label
            false, missed = tl.load(cost, is_label, 0.0), tl.load(cost + SIZE, is_label, 0.0)
            ending += tl.where(is_gold, -missed[:, None], false[:, None])
        if best_origins is not None:
            closed = tl.max(ending, 1)
            shortest = tl.min(tl.where(ending == closed[:, None], width, SLOTS), 1)
            tl.store(best_widths + row, shortest, is_label)
        else:
            closed = _log_add(tl.full((LABELS,), _NEVER, tl.float64), ending, 1)
            tl.store(entering_table + row, entering, is_label)
        if bounds is not None:
            closed += _load(bounds + (2 * token + 1 - direction) * SIZE + label, is_label)
        tl.store(closed_table + row, closed, is_label)
        tl.debug_barrier()  # other threads of the program read this row next
        step += 1


@triton.jit
def trace_back(
    offsets: tl.tensor,
    last_labels: tl.tensor,
    best_origins: tl.tensor,
    best_widths: tl.tensor,
    labels: tl.tensor,
    widths: tl.tensor,
    SIZE: tl.constexpr,
) -> None:
    sentence = tl.program_id(0)
    start, token = tl.load(offsets + sentence), tl.load(offsets + sentence + 1) - 1
    label = tl.load(last_labels + sentence)
    unvisited = label * 0  # tokens of the current segment still to the left
    while token >= start:
        width = tl.where(unvisited == 0, tl.load(best_widths + token * SIZE + label), 0)
        tl.store(labels + token, label)
        tl.store(widths + token, width)
        unvisited += width - 1
        origin = tl.load(best_origins + token * SIZE + label, token > start, 0)
        label = tl.where(unvisited == 0, origin, label)
        token -= 1


@triton.jit
def _load(pointers: tl.tensor, mask: tl.tensor) -> tl.tensor:
    return tl.load(pointers, mask, _NEVER).to(tl.float64)


@triton.jit
def _log_add(total: tl.tensor, terms: tl.tensor, AXIS: tl.constexpr) -> tl.tensor:
    peak = tl.maximum(total, tl.max(terms, AXIS))
    peak = tl.where(peak == _NEVER, 0.0, peak)
    mass = tl.exp(total - peak) + tl.sum(tl.exp(terms - tl.expand_dims(peak, AXIS)), AXIS)
    return peak + tl.log(mass)
