"""The one interface to inference."""

import os
import sysconfig
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import Any

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from hpner.structs import compiled, reference
from hpner.structs.backend import Backend, Edges, Expectations, Margin, Potentials
from hpner.structs.packing import Packing, Segmentation, ranges


@cache
def fastest_backend(device_type: str) -> Backend:
    if device_type == "cuda" and find_spec("triton") and _has_c_compiler():
        from hpner.structs import gpu

        return gpu
    return compiled if device_type == "cpu" else reference


def _has_c_compiler() -> bool:
    """Triton builds its launcher with one, against Python's headers. Slim images lack both."""
    headers = Path(sysconfig.get_path("include"), "Python.h")
    return headers.exists() and bool(os.environ.get("CC") or which("gcc") or which("clang"))


class Lattice:
    """All segmentations of some sentences, scored as `backend.Potentials` describes."""

    def __init__(
        self,
        scores: Float[Tensor, "token label"],
        transitions: Float[Tensor, "label+1 label+1"],
        max_widths: tuple[int, ...],
        packing: Packing,
        backend: Backend | None = None,
        edges: Edges | None = None,
        bounds: Float[Tensor, "token 2 label"] | None = None,
    ) -> None:
        self.scores, self.transitions, self.packing = scores, transitions, packing
        self.edges, self.bounds = edges, bounds
        self._potentials = Potentials(
            scores.detach(),
            transitions.detach(),
            max_widths,
            packing,
            edges and Edges(edges.scores.detach(), edges.columns),
            None if bounds is None else bounds.detach(),
        )
        self._backend = backend or fastest_backend(scores.device.type)

    def best_path(self, margin: Margin | None = None) -> Segmentation:
        """With a margin, the path with the highest score plus `cost`."""
        return self._backend.best_path(self._potentials, margin)

    def cost(self, path: Segmentation, margin: Margin) -> Float[Tensor, " sentence"]:
        """The cost of the path's segments that the gold lacks, and of the gold's that it lacks."""
        gold, costs = margin
        differs = (path.labels != gold.labels) | (path.widths != gold.widths)
        false, missed = (
            costs[self.packing.sentence, side, owner.labels] * (differs & (owner.widths > 0))
            for side, owner in enumerate((path, gold))
        )
        return self.packing.sum_by_sentence(false + missed)

    def score(self, path: Segmentation) -> Float[Tensor, " sentence"]:
        return self._score(path).to(self.scores.dtype)

    def log_partition(self, margin: Margin | None = None) -> Float[Tensor, " sentence"]:
        """With a margin, each path's score has its `cost` added."""
        expected = self._backend.expectations(self._potentials, margin)
        inputs = self.scores, self.transitions, self.edges and self.edges.scores, self.bounds
        total: Tensor = _LogPartition.apply(*inputs, expected, self.packing)  # type: ignore[no-untyped-call]
        if margin is None:
            return total
        gold, costs = margin
        refunds = costs[self.packing.sentence, 1, gold.labels] * (gold.widths > 0)
        return total + self.packing.sum_by_sentence(refunds)

    @torch.no_grad()
    def run_marginals(
        self, firsts: NDArray[np.int64], lengths: NDArray[np.int64], runs: Segmentation
    ) -> Float[Tensor, " run"]:
        """How probable it is that some runs of tokens are segmented exactly as in `runs`.

        A run is one or more whole segments of one sentence, so both its edges are constrained.
        `runs` holds them end to end, in the order of their sentences, so they may overlap.
        """
        packing = self.packing
        rows = packing.tensor(ranges(firsts, lengths))
        own = Packing(lengths, packing.device, is_cut=np.ones((len(firsts), 2), dtype=bool))
        alone = self._changed(lambda scores: scores.index_select(0, rows), self.transitions, own)
        tokens = packing.tensor(np.stack([firsts, firsts + lengths - 1]))
        labels = runs.labels[torch.stack([own.firsts, own.lasts])]
        around = self._backend.surroundings(self._potentials, tokens, labels)
        return (around + alone._score(runs)).exp().clamp(max=1.0)

    def tempered(self, temperature: float, shifts: Float[Tensor, "label+1 label+1"]) -> "Lattice":
        """Every score is divided by the temperature, and then the transitions are shifted."""
        transitions = self.transitions / temperature + shifts
        return self._changed(lambda scores: scores / temperature, transitions, self.packing)

    def _changed(
        self, change: Callable[[Tensor], Tensor], transitions: Tensor, packing: Packing
    ) -> "Lattice":
        edges = self.edges and Edges(change(self.edges.scores), self.edges.columns)
        bounds = None if self.bounds is None else change(self.bounds)
        widths = self._potentials.max_widths
        return Lattice(
            change(self.scores), transitions, widths, packing, self._backend, edges, bounds
        )

    def _score(self, path: Segmentation) -> Float[Tensor, " sentence"]:
        size = len(self.transitions)
        packing, labels = self.packing, path.labels
        is_joined = is_last = path.widths > 0
        following = labels.roll(-1).index_fill_(0, packing.lasts, size - 1)
        opening = self.transitions[-1].gather(0, labels.index_select(0, packing.firsts))
        if packing.is_cut is not None:
            is_joined = is_last.index_put((packing.lasts,), ~packing.cuts[:, 1])
            opening = opening.masked_fill(packing.cuts[:, 0], 0.0)
        joins = self.transitions.flatten().gather(0, following.add(labels, alpha=size))
        if self.edges:
            columns = functional.pad(self.edges.columns, (0, 1), value=-1)[labels, following]
            entered = torch.arange(len(columns), device=columns.device).roll(-1)
            joins = joins + self.edges.padded()[entered, columns]
        terms = self.scores.gather(1, labels[:, None]).view(-1).double() + joins.where(is_joined, 0)
        if self.bounds is not None:
            own = self.bounds.gather(2, labels.view(-1, 1, 1).expand(-1, 2, 1)).view(-1, 2)
            terms = terms + (own * torch.stack([is_last.roll(1), is_last], dim=1)).sum(dim=1)
        return opening.double().index_add(0, packing.sentence, terms)


class _LogPartition(torch.autograd.Function):
    """The gradient of a log partition is its marginals, so nothing differentiates a loop."""

    @staticmethod
    def forward(
        ctx: Any,
        scores: Tensor,
        transitions: Tensor,
        edges: Tensor | None,
        bounds: Tensor | None,
        expected: Expectations,
        packing: Packing,
    ) -> Tensor:
        ctx.expected, ctx.packing = expected, packing
        return expected.log_partition.to(scores.dtype, copy=True)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        _, labels, transitions, edges, bounds = ctx.expected
        by_token = upstream.index_select(0, ctx.packing.sentence)[:, None]
        return (
            by_token * labels,
            (upstream[:, None, None] * transitions).sum(dim=0),
            None if edges is None else by_token * edges,
            None if bounds is None else by_token[:, None] * bounds,
            None,
            None,
        )
