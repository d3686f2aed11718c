"""Sentences lie end to end along one token axis, so there is no padding to depend on."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from numpy.typing import NDArray

from hpner.structs.arrays import Array, Device, library, sum_by_group

Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Packing:
    """Sentence lengths, each 1 or more. They stay on the host, so no loop waits on a device.

    Pieces of sentences are packed as sentences are, and `is_cut` says which of their two ends is a
    cut. No transition leads to or from a cut, so any label may stand beside one.
    """

    lengths: Ints
    device: Device = None  # that of their scores, and None if those are numpy's
    is_cut: NDArray[np.bool_] | None = None

    def cut_before(self, tokens: NDArray[np.bool_]) -> "Packing":
        """Cut whole sentences before the marked tokens, and give the pieces."""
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
    def cuts(self) -> Bool[Array, "sentence 2"]:
        return self.tensor(self.cut_ends)

    @cached_property
    def offsets(self) -> Ints:
        """Where each sentence starts, and then the number of tokens."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def sentence(self) -> Int[Array, " token"]:
        return self.tensor(np.repeat(np.arange(len(self.lengths)), self.lengths))

    @cached_property
    def firsts(self) -> Int[Array, " sentence"]:
        return self.tensor(self.offsets[:-1])

    @cached_property
    def lasts(self) -> Int[Array, " sentence"]:
        return self.tensor(self.offsets[1:] - 1)

    def tokens_of(self, sentences: Ints) -> Ints:
        return ranges(self.offsets[sentences], self.lengths[sentences])

    def groups(
        self, tokens_per_batch: int, generator: np.random.Generator | None = None
    ) -> list[Ints]:
        """Put sentences of like length in batches, which are shuffled if there is a generator."""
        jitter = generator.random(len(self.lengths)) if generator else 0
        order = np.argsort(self.lengths + jitter, kind="stable")
        cuts = []
        start = 0
        for index, length in enumerate(self.lengths[order].tolist()):
            if index > start and (index - start + 1) * length > tokens_per_batch:
                cuts.append(index)
                start = index
        groups = np.split(order, cuts)
        if generator:
            return [groups[index] for index in generator.permutation(len(groups))]
        return groups

    def tensor(self, array: NDArray[Any]) -> Array:
        """Put an array where the scores are. For numpy scores, it stays as it is."""
        if self.device is None:
            return array  # type: ignore[return-value]
        tensor = sys.modules["torch"].from_numpy(array)
        return tensor if self.device.type == "cpu" else tensor.to(self.device, non_blocking=True)

    def sum_by_sentence(self, values: Float[Array, "token ..."]) -> Float[Array, "sentence ..."]:
        return sum_by_group(values, self.sentence, len(self.lengths))


class Segmentation(NamedTuple):
    """A path: each token's label, and each segment's width at its last token, with 0 elsewhere."""

    labels: Int[Array, " token"]
    widths: Int[Array, " token"]

    def take(self, tokens: Int[Array, " taken"]) -> "Segmentation":
        return Segmentation(self.labels[tokens], self.widths[tokens])

    def widths_at_firsts(self) -> Int[Array, " token"]:
        tokens = library(self.widths).arange(len(self.widths), device=self.widths.device)
        return sum_by_group(self.widths, tokens - (self.widths - 1).clip(min=0), len(tokens))

    def within(self, pieces: Packing) -> "Segmentation":
        """Split each segment that crosses a cut. Training alone cuts, so this takes tensors."""
        is_last = (self.widths > 0).index_fill(0, pieces.lasts, True)
        stops = library(is_last).arange(1, len(is_last) + 1, device=is_last.device) * is_last
        starts = stops.cummax(dim=0).values.roll(1)
        starts[:1].zero_()
        return Segmentation(self.labels, (stops - starts) * is_last)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Give runs of consecutive numbers, end to end."""
    numbers = np.arange(sizes.sum(), dtype=np.int64)
    numbers += (starts + sizes - sizes.cumsum()).repeat(sizes)
    return numbers
