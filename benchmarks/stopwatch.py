"""The seconds that encoders take in training."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import Tensor
from torch.optim.optimizer import register_optimizer_step_post_hook

from hpner.networks.neural.batches import SpeltBatch
from hpner.networks.neural.encoder import BiLstmEncoder


class Stopwatch:
    def __init__(self) -> None:
        self.seconds = 0.0

    def start(self, *_: Any) -> None:
        self.seconds -= time.perf_counter()

    def stop(self, *_: Any) -> None:
        self.seconds += time.perf_counter()


@contextmanager
def timing_encoders() -> Iterator[Stopwatch]:
    """Each forward pass, and all from when the gradient reaches the encoder to the update's end."""
    watch, plain = Stopwatch(), BiLstmEncoder.forward

    def forward(encoder: BiLstmEncoder, batch: SpeltBatch) -> Tensor:
        watch.start()
        features = plain(encoder, batch)
        watch.stop()
        if features.requires_grad:
            features.register_hook(watch.start)
        return features

    BiLstmEncoder.forward = forward  # type: ignore[assignment, method-assign]
    with register_optimizer_step_post_hook(watch.stop):
        yield watch
    BiLstmEncoder.forward = plain  # type: ignore[method-assign]
