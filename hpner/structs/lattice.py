"""The one interface to inference."""

from typing import Any

import torch
from jaxtyping import Float, Int
from torch import Tensor

from hpner.structs import compiled, reference
from hpner.structs.backend import Backend, Margin, Potentials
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
    ) -> None:
        self.scores, self.transitions, self.packing = scores, transitions, packing
        self._potentials = Potentials(scores.detach(), transitions.detach(), max_widths, packing)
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
        return (opening + self.packing.sum_by_sentence(emitted + leaving)).to(self.scores.dtype)

    def log_partition(self) -> Float[Tensor, " sentence"]:
        result: Tensor = _LogPartition.apply(  # type: ignore[no-untyped-call]
            self.scores, self.transitions, self._potentials, self._backend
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
        size = len(self.transitions)
        following = path.labels.roll(-1).index_fill(0, self.packing.lasts, size - 1)
        emitted = self.scores.gather(1, path.labels[:, None])[:, 0]
        leaving = self.transitions.flatten().gather(0, path.labels * size + following)
        return emitted.double(), leaving.masked_fill(path.widths == 0, 0.0).double()


class _LogPartition(torch.autograd.Function):
    """The gradient of a log partition is its marginals, so nothing differentiates a loop."""

    @staticmethod
    def forward(
        ctx: Any, scores: Tensor, transitions: Tensor, potentials: Potentials, backend: Backend
    ) -> Tensor:
        expected = backend.expectations(potentials)
        ctx.save_for_backward(
            expected.labels.to(scores.dtype),
            expected.transitions.to(transitions.dtype),
            potentials.packing.sentence,
        )
        return expected.log_partition.to(scores.dtype)

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor, None, None]:
        labels, transitions, sentence = ctx.saved_tensors
        by_transition = (upstream[:, None, None] * transitions).sum(dim=0)
        return upstream[sentence, None] * labels, by_transition, None, None
