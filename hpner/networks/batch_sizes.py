"""How much text a network reads at once."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from hpner.system.errors import GpuMemoryError, on_a_gpu

Result = TypeVar("Result")
TOKENS_PER_BATCH = 4_000
TOKENS_PER_CUDA_BATCH = 40_000
_SMALLEST_BATCH = 250  # tokens or pieces


def in_batches_that_fit(work: Callable[[int], Result], batch_size: int) -> Result:
    """Do some work at a batch size, and again at half of it while the GPU runs out of memory."""
    while batch_size > _SMALLEST_BATCH:
        with suppress(GpuMemoryError), on_a_gpu():
            return work(batch_size)
        batch_size //= 2
    return work(batch_size)
