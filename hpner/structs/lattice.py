"""The one interface to inference, for numpy arrays and for tensors on any device."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
from jaxtyping import Float

from hpner.structs import reference
from hpner.structs.arrays import Array, as_float64, detached, fill_rows, gather, library, take_rows
from hpner.structs.backend import Backend, Edges, Margin, Potentials
from hpner.structs.cpu import FOR_NUMPY, fastest_on_cpu
from hpner.structs.packing import Ints, Packing, Segmentation, ranges


@cache
def fastest_backend(device_type: str) -> Backend:
    if device_type == "cuda" and find_spec("triton"):
        return _triton_if_it_runs(device_type)
    return fastest_on_cpu() if device_type == "cpu" else reference


def _triton_if_it_runs(device_type: str) -> Backend:
    """Try Triton, which needs a C compiler, Python's headers and a recent GPU."""
    import torch

    scores = torch.zeros(2, 2, device=device_type)
    one_sentence = Packing(np.array([2]), scores.device)
    try:
        from hpner.structs import gpu

        gpu.best_path(Potentials(scores, scores.new_zeros(3, 3), (1, 1), one_sentence), None)
    except Exception as error:  # it passes on its compilers' errors, and raises its own
        cause = f"Triton cannot run here ({type(error).__name__})"
        warnings.warn(f"{cause}, so decoding on the GPU is slower", stacklevel=1)
        return reference
    return gpu


@dataclass(frozen=True, eq=False)
class Lattice(Potentials):
    """All segmentations of some sentences. By default, it runs on the fastest back end."""

    backend: Backend | None = None

    def best_path(self, margin: Margin | None = None) -> Segmentation:
        """Find the path with the highest score or, given a margin, score plus `cost`."""
        return self._backend.best_path(self._detached, margin)

    def cost(self, path: Segmentation, margin: Margin) -> Float[Array, " sentence"]:
        """Add up the costs of the path's false segments, and of the gold ones that it misses."""
        gold, costs = margin
        differs = (path.labels != gold.labels) | (path.widths != gold.widths)
        false = costs[self.packing.sentence, 0, path.labels] * (differs & (path.widths > 0))
        missed = costs[self.packing.sentence, 1, gold.labels] * (differs & (gold.widths > 0))
        return self.packing.sum_by_sentence(false + missed)

    def score(self, path: Segmentation) -> Float[Array, " sentence"]:
        total = self._exact_score(path)
        return total if library(total) is np else total.to(self.scores.dtype)

    def log_partition(self, margin: Margin | None = None) -> Float[Array, " sentence"]:
        """Give the log mass of all paths. With a margin, each path's score has its `cost` added."""
        expected = self._backend.expectations(self._detached, margin)
        total = expected.log_partition
        if library(total) is not np:
            from hpner.structs.autograd import LogPartition  # it loads torch

            inputs = self.scores, self.transitions, self.edges and self.edges.scores, self.bounds
            total = LogPartition.apply(expected, self.packing.sentence, *inputs)  # type: ignore[no-untyped-call]
        if margin is None:
            return total
        gold, costs = margin
        refunds = costs[self.packing.sentence, 1, gold.labels] * (gold.widths > 0)
        return total + self.packing.sum_by_sentence(refunds)

    def run_marginals(self, firsts: Ints, lengths: Ints, runs: Segmentation) -> Float[Array, "run"]:
        """Give the probability that each run of tokens is segmented exactly as in `runs`.

        A run is one or more whole segments of one sentence, so both its edges are constrained.
        `runs` holds them end to end, in the order of their sentences, so they may overlap.
        """
        xp = library(self.scores)
        pieces = Packing(lengths, self.packing.device, is_cut=np.ones((len(firsts), 2), bool))
        rows = pieces.tensor(ranges(firsts, lengths))
        whole = self._detached
        inside = whole._changed(lambda scores: take_rows(scores, rows), packing=pieces)
        tokens = pieces.tensor(np.stack([firsts, firsts + lengths - 1]))
        labels = runs.labels[xp.stack([pieces.firsts, pieces.lasts])]
        around = self._backend.surroundings(whole, tokens, labels)
        return xp.exp(around + inside._exact_score(runs)).clip(max=1.0)

    def tempered(self, temperature: float, shifts: Float[Array, "label+1 label+1"]) -> Self:
        """Divide every score by the temperature, and then shift the transitions."""
        transitions = self.transitions / temperature + shifts
        return self._changed(lambda scores: scores / temperature, transitions=transitions)

    @property
    def _backend(self) -> Backend:
        if self.backend:
            return self.backend
        return FOR_NUMPY if library(self.scores) is np else fastest_backend(self.scores.device.type)

    @property
    def _detached(self) -> Self:
        inputs = self.scores, self.transitions, self.edges and self.edges.scores, self.bounds
        if not any(getattr(array, "requires_grad", False) for array in inputs):
            return self
        return self._changed(detached, transitions=detached(self.transitions))

    def _changed(self, change: Callable[[Array], Array], **fields: Any) -> Self:
        """Apply a change to every array that has a row for each token, and replace some fields."""
        edges = self.edges and Edges(change(self.edges.scores), self.edges.columns)
        bounds = None if self.bounds is None else change(self.bounds)
        return replace(self, scores=change(self.scores), edges=edges, bounds=bounds, **fields)

    def _exact_score(self, path: Segmentation) -> Float[Array, " sentence"]:
        """Score a path in float64."""
        xp = library(self.scores)
        packing, labels, size = self.packing, path.labels, len(self.transitions)
        following = xp.roll(labels, -1)
        fill_rows(following, packing.lasts, size - 1)
        opening = gather(self.transitions[-1], gather(labels, packing.firsts))
        joins = gather(self.transitions.reshape(-1), labels * size + following)
        if self.edges:
            columns = self.edges.columns[labels, xp.roll(labels, -1)]
            fill_rows(columns, packing.lasts, -1)
            entered = xp.roll(xp.arange(len(labels), device=labels.device), -1)
            joins = joins + self.edges.padded()[entered, columns]
        if packing.is_cut is not None:
            is_joined = path.widths > 0
            is_joined[packing.lasts] = ~packing.cuts[:, 1]
            joins = xp.where(is_joined, joins, 0)
            opening = xp.where(packing.cuts[:, 0], 0.0, opening)
        elif max(self.max_widths) > 1:  # in a chain, every token ends a segment
            joins = xp.where(path.widths > 0, joins, 0)
        terms = as_float64(gather(self.scores, labels[:, None]).reshape(-1)) + joins
        if self.bounds is not None:
            is_last = path.widths > 0
            bounds = gather(self.bounds, xp.stack([labels, labels], 1)[:, :, None]).reshape(-1, 2)
            terms = terms + (bounds * xp.stack([xp.roll(is_last, 1), is_last], 1)).sum(1)
        return opening + packing.sum_by_sentence(terms)
