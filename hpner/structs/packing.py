"""Sentences lie end to end along one token axis, so there is no padding to depend on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from jaxtyping import Bool, Float, Int
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Packing:
    """Sentence lengths, each 1 or more. They stay on the host, so no loop waits on a device.

    Pieces of sentences are packed as sentences are, and `is_cut` says which of their two ends is a
    cut. No transition leads to or from a cut, so any label may stand beside one.
    """

    lengths: Ints
    device: torch.device
    is_cut: NDArray[np.bool_] | None = None

    def cut_before(self, tokens: NDArray[np.bool_]) -> "Packing":
        """The pieces that whole sentences fall into when cut before these tokens."""
        is_edge = np.zeros(len(tokens) + 1, dtype=bool)
        is_edge[self.offsets] = True
        bounds = np.flatnonzero(is_edge | np.append(tokens, False))
        is_cut = ~np.stack([is_edge[bounds[:-1]], is_edge[bounds[1:]]], axis=1)
        return Packing(np.diff(bounds), self.device, is_cut)

    def take(self, sentences: Ints) -> "Packing":
        is_cut = None if self.is_cut is None else self.is_cut[sentences]
        return Packing(self.lengths[sentences], self.device, is_cut)

    @cached_property
    def cut_ends(self) -> NDArray[np.bool_]:
        return np.zeros((len(self.lengths), 2), dtype=bool) if self.is_cut is None else self.is_cut

    @cached_property
    def cuts(self) -> Bool[Tensor, "sentence 2"]:
        return self.tensor(self.cut_ends)

    @cached_property
    def offsets(self) -> Ints:
        """Where each sentence starts, and then the number of tokens."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def sentence(self) -> Int[Tensor, " token"]:
        return self.tensor(np.repeat(np.arange(len(self.lengths)), self.lengths))

    @cached_property
    def firsts(self) -> Int[Tensor, " sentence"]:
        return self.tensor(self.offsets[:-1])

    @cached_property
    def lasts(self) -> Int[Tensor, " sentence"]:
        return self.tensor(self.offsets[1:] - 1)

    def tokens_of(self, sentences: Ints) -> Ints:
        return ranges(self.offsets[sentences], self.lengths[sentences])

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        """Batches of sentences of like length, shuffled if there is a generator."""
        jitter = generator.random(len(self.lengths)) if generator else 0
        order = np.argsort(self.lengths + jitter, kind="stable")
        cuts = []
        start = 0
        for index, length in enumerate(self.lengths[order].tolist()):
            if index > start and (index - start + 1) * length > tokens_per_batch:
                cuts.append(index)
                start = index
        groups = np.split(order, cuts)
        return [groups[i] for i in generator.permutation(len(groups))] if generator else groups

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)

    def sum_by_sentence(self, values: Float[Tensor, "token ..."]) -> Float[Tensor, "sentence ..."]:
        totals = values.new_zeros((len(self.lengths), *values.shape[1:]))
        return totals.index_add(0, self.sentence, values)


class Segmentation(NamedTuple):
    """`widths` holds a segment's width at its last token, and 0 elsewhere."""

    labels: Int[Tensor, " token"]
    widths: Int[Tensor, " token"]

    def take(self, tokens: Int[Tensor, " taken"]) -> "Segmentation":
        return Segmentation(self.labels[tokens], self.widths[tokens])

    def widths_at_firsts(self) -> Int[Tensor, " token"]:
        tokens = torch.arange(len(self.widths), device=self.widths.device)
        firsts = tokens - (self.widths - 1).clamp(min=0)
        return torch.zeros_like(self.widths).index_add_(0, firsts, self.widths)

    def within(self, pieces: Packing) -> "Segmentation":
        """A segment that crosses a cut becomes one on each side of it."""
        is_last = (self.widths > 0).index_fill(0, pieces.lasts, True)
        stops = torch.arange(1, len(is_last) + 1, device=is_last.device) * is_last
        starts = functional.pad(stops.cummax(dim=0).values[:-1], (1, 0))
        return Segmentation(self.labels, (stops - starts) * is_last)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Runs of consecutive numbers, end to end."""
    numbers = np.arange(sizes.sum(), dtype=np.int64)
    numbers += (starts + sizes - sizes.cumsum()).repeat(sizes)
    return numbers
