"""Sentences lie end to end along one token axis, so there is no padding to depend on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float, Int
from numpy.typing import NDArray
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Packing:
    """Sentence lengths, each 1 or more. They stay on the host, so no loop waits on a device."""

    lengths: NDArray[np.int64]
    device: torch.device

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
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

    def tokens_of(self, sentences: NDArray[np.int64]) -> NDArray[np.int64]:
        return ranges(self.offsets[sentences], self.lengths[sentences])

    def tensor(self, indices: NDArray[np.int64]) -> Tensor:
        return torch.from_numpy(indices).to(self.device)

    def sum_by_sentence(self, values: Float[Tensor, "token ..."]) -> Float[Tensor, "sentence ..."]:
        totals = values.new_zeros((len(self.lengths), *values.shape[1:]))
        return totals.index_add(0, self.sentence, values)


class Segmentation(NamedTuple):
    """A segmentation. `widths` holds a segment's width at its last token, and 0 elsewhere."""

    labels: Int[Tensor, " token"]
    widths: Int[Tensor, " token"]

    def take(self, tokens: Int[Tensor, " taken"]) -> "Segmentation":
        return Segmentation(self.labels[tokens], self.widths[tokens])


def ranges(starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Runs of consecutive numbers, end to end."""
    numbers = np.arange(sizes.sum(), dtype=np.int64)
    numbers += np.repeat(starts + sizes - np.cumsum(sizes), sizes)
    return numbers
