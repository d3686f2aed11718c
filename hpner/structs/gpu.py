"""The GPU back end: one launch for each recursion, and nothing read back from the device."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from triton import next_power_of_2

from hpner.structs import gpu_kernels, reference
from hpner.structs.backend import Margin, Potentials
from hpner.structs.packing import Segmentation
from hpner.structs.reference import Sweep

_CELLS_PER_TILE = 2048
_CELLS_PER_WARP = 256
_MOST_WARPS = 8


def best_path(potentials: Potentials, margin: Margin | None) -> Segmentation:
    scores, packing = potentials.scores, potentials.packing
    closed = scores.new_empty(scores.shape, dtype=torch.double)
    origins, widths = scores.new_empty((2, *scores.shape), dtype=torch.int32)
    tables = {"closed_table": closed, "best_origins": origins, "best_widths": widths}
    given = arguments(potentials, margin) | tables
    gpu_kernels.sweep[len(packing.lengths), 1](**given)
    last_labels = reference.finished(potentials, closed).argmax(1)
    path = Segmentation(*scores.new_empty((2, len(scores)), dtype=torch.long))
    gpu_kernels.trace_back[(len(packing.lengths),)](
        given["offsets"], last_labels, origins, widths, *path, scores.shape[1], num_warps=1
    )
    return path


def arguments(potentials: Potentials, margin: Margin | None) -> dict[str, Any]:
    """Give the arguments of `gpu_kernels.sweep`, with None for each table that it fills."""
    packing, edges, max_widths = potentials.packing, potentials.edges, potentials.max_widths
    gold = margin and margin.gold
    labels = next_power_of_2(len(max_widths))
    tile = min(labels, max(1, _CELLS_PER_TILE // labels))
    slots = next_power_of_2(max(max_widths))
    tensors = {
        "offsets": packing.tensor(packing.offsets),
        "cuts": packing.cuts,
        "scores": potentials.scores,
        "transitions": potentials.transitions,
        "max_widths": packing.tensor(np.array(max_widths)),
        "bounds": potentials.bounds,
        "edges": edges and edges.scores,
        "columns": edges and functional.pad(edges.columns, (0, 1, 0, 1)),  # as `transitions` lies
        "gold_labels": gold and gold.labels,
        "gold_widths": gold and torch.stack([gold.widths, gold.widths_at_firsts()]),
        "costs": margin and margin.costs,
    }
    return {
        **{name: None if t is None else t.contiguous() for name, t in tensors.items()},
        **dict.fromkeys(["entering_table", "closed_table", "best_origins", "best_widths"]),
        "tokens": len(potentials.scores),
        "edge_count": edges.scores.shape[1] if edges else 0,
        "SIZE": len(max_widths),
        "LABELS": labels,
        "TILE": tile,
        "SLOTS": slots,
        "num_warps": min(max(1, labels * max(tile, slots) // _CELLS_PER_WARP), _MOST_WARPS),
    }


def _both_sweeps(potentials: Potentials, margin: Margin | None) -> tuple[Sweep, Sweep]:
    scores = potentials.scores
    entering, closed = scores.new_empty((2, 2, *scores.shape), dtype=torch.double)
    given = arguments(potentials, margin) | {"entering_table": entering, "closed_table": closed}
    gpu_kernels.sweep[len(potentials.packing.lengths), 2](**given)
    return Sweep(entering[0], closed[0]), Sweep(entering[1], closed[1])


expectations = partial(reference.expectations, both_sweeps=_both_sweeps)
surroundings = partial(reference.surroundings, both_sweeps=_both_sweeps)
