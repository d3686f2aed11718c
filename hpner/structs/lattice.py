"""The one interface to inference."""

from typing import Any

import torch
from jaxtyping import Float, Int
from torch import Tensor
from torch.nn import functional

from hpner.structs import compiled, reference
from hpner.structs.backend import Backend, Edges, Margin, Potentials
from hpner.structs.packing import Packing, Segmentation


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
    ) -> None:
        self.scores, self.transitions = scores, transitions
        self.packing, self.edges = packing, edges
        fixed = edges and Edges(edges.scores.detach(), edges.columns)
        self._potentials = Potentials(
            scores.detach(), transitions.detach(), max_widths, packing, fixed
        )
        self._backend = backend or (compiled if scores.device.type == "cpu" else reference)

    def best_path(self) -> Segmentation:
        nowhere = torch.zeros_like(self.packing.sentence)
        no_costs = self.scores.new_zeros(len(self.packing.lengths), 2, self.scores.shape[1])
        return self.loss_augmented_path(Segmentation(nowhere, nowhere), no_costs)

    def loss_augmented_path(
        self, gold: Segmentation, costs: Float[Tensor, "sentence 2 label"]
    ) -> Segmentation:
        """The path with the highest score plus `cost`."""
        return self._backend.best_path(self._potentials, Margin(gold, costs))

    def cost(
        self, path: Segmentation, gold: Segmentation, costs: Float[Tensor, "sentence 2 label"]
    ) -> Float[Tensor, " sentence"]:
        """The cost of the path's segments that `gold` lacks, and of gold's that the path lacks."""
        differs = (path.labels != gold.labels) | (path.widths != gold.widths)
        false, missed = (
            costs[self.packing.sentence, side, owner.labels] * (differs & (owner.widths > 0))
            for side, owner in enumerate((path, gold))
        )
        return self.packing.sum_by_sentence(false + missed)

    def score(self, path: Segmentation) -> Float[Tensor, " sentence"]:
        emitted, leaving = self._terms(path)
        opening = self.transitions[-1, path.labels[self.packing.firsts]].double()
        opening = opening.masked_fill(self.packing.tensor(self.packing.cut_ends)[:, 0], 0.0)
        return (opening + self.packing.sum_by_sentence(emitted + leaving)).to(self.scores.dtype)

    def log_partition(self) -> Float[Tensor, " sentence"]:
        edge_scores = self.edges.scores if self.edges else None
        result: Tensor = _LogPartition.apply(  # type: ignore[no-untyped-call]
            self.scores, self.transitions, edge_scores, self._potentials, self._backend
        )
        return result

    @torch.no_grad()
    def run_marginals(
        self, path: Segmentation, first: Int[Tensor, " run"], last: Int[Tensor, " run"]
    ) -> Float[Tensor, " run"]:
        """How probable it is that tokens `first` to `last` are segmented exactly as in `path`.

        A run is one or more whole segments of one sentence, so both its edges are constrained.
        """
        around = self._backend.surroundings(self._potentials, path.labels)
        emitted, leaving = self._terms(path)
        terms = emitted + leaving
        totals = terms.cumsum(dim=0)
        within = totals[last] - totals[first] + terms[first] - leaving[last]
        log_partition = around.log_partition[self.packing.sentence[first]]
        log_marginals = around.before[first] + within + around.after[last] - log_partition
        return log_marginals.exp().clamp(max=1.0)

    def _terms(self, path: Segmentation) -> tuple[Float[Tensor, " token"], Float[Tensor, " token"]]:
        """Each token's own score, and that of the transition after it if it ends a segment."""
        size, packing = len(self.transitions), self.packing
        following = path.labels.roll(-1).index_fill(0, packing.lasts, size - 1)
        emitted = self.scores.gather(1, path.labels[:, None])[:, 0]
        leaving = self.transitions.flatten().gather(0, path.labels * size + following).double()
        if self.edges:
            columns = functional.pad(self.edges.columns, (0, 1), value=-1)[path.labels, following]
            entered = torch.arange(len(columns), device=columns.device).roll(-1)
            leaving = leaving + self.edges.padded()[entered, columns]
        is_joined = path.widths > 0
        is_joined[packing.lasts] = ~packing.tensor(packing.cut_ends)[:, 1]
        return emitted.double(), leaving.masked_fill(~is_joined, 0.0)


class _LogPartition(torch.autograd.Function):
    """The gradient of a log partition is its marginals, so nothing differentiates a loop."""

    @staticmethod
    def forward(
        ctx: Any,
        scores: Tensor,
        transitions: Tensor,
        edge_scores: Tensor | None,
        potentials: Potentials,
        backend: Backend,
    ) -> Tensor:
        expected, packing = backend.expectations(potentials), potentials.packing
        is_cut, counts = packing.tensor(packing.cut_ends), expected.transitions
        counts[:, -1].masked_fill_(is_cut[:, :1], 0.0)
        counts[:, :, -1].masked_fill_(is_cut[:, 1:], 0.0)
        ctx.save_for_backward(
            expected.labels.to(scores.dtype),
            counts.to(transitions.dtype),
            None if edge_scores is None else expected.edges.to(edge_scores.dtype),
            packing.sentence,
        )
        return expected.log_partition.to(scores.dtype)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor, Tensor | None, None, None]:
        labels, transitions, edges, sentence = ctx.saved_tensors
        by_token = upstream[sentence, None]
        by_transition = (upstream[:, None, None] * transitions).sum(dim=0)
        by_edge = None if edges is None else by_token * edges
        return by_token * labels, by_transition, by_edge, None, None
