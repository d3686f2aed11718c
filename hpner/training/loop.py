"""Training, pass by pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hpner.corpus.sentences import Sentence
from hpner.models.network import Network
from hpner.training.costs import draw_costs
from hpner.training.objectives import losses

_LARGEST_BATCH, _SMALLEST_BATCH = 500, 50
_FEWEST_STEPS_PER_PASS = 100
# The gradient clip acts on the loss of about one sentence, whatever a batch holds.
_TOKENS_PER_LOSS = 15


@dataclass(frozen=True)
class Recipe:
    """`neutral_share` of the steps train a margin model at (1, 1), and the rest at drawn costs."""

    epochs: int
    seed: int
    learning_rate: float = 3e-3
    weight_decay: float = 0.01
    gradient_clip: float = 5.0
    neutral_share: float = 0.6


class Trainer:
    """AdamW, with a learning rate that falls linearly to zero over all passes."""

    def __init__(self, network: Network, sentences: Sequence[Sentence], recipe: Recipe) -> None:
        self._network, self._recipe = network, recipe
        self._text = network.index(sentences)
        self._gold = network.gold_path(sentences, self._text.packing)
        self._generator = np.random.default_rng(recipe.seed)
        self._optimizer = torch.optim.AdamW(
            network.parameters(),
            recipe.learning_rate,
            weight_decay=recipe.weight_decay,
            fused=network.device.type in ("cpu", "cuda"),
        )
        # A small corpus gets small batches, or it would end after too few updates.
        self._tokens = int(self._text.packing.offsets[-1])
        ideal = self._tokens // _FEWEST_STEPS_PER_PASS
        self._batch_tokens = min(max(ideal, _SMALLEST_BATCH), _LARGEST_BATCH)

    def run_pass(self, epoch: int, advance: Callable[[float], None] = lambda _: None) -> Tensor:
        """The mean loss of a token. `epoch` counts from 0, and `advance` hears the share done."""
        self._network.train()
        groups = self._text.groups(self._batch_tokens, self._generator)
        total = torch.zeros((), device=self._network.device)
        for index, group in enumerate(groups):
            total += self._step(group, (epoch + index / len(groups)) / self._recipe.epochs)
            advance((epoch + (index + 1) / len(groups)) / self._recipe.epochs)
        return total / self._tokens

    def _step(self, group: NDArray[np.int64], share_done: float) -> Tensor:
        network, recipe, costs = self._network, self._recipe, None
        if network.config.takes_costs and share_done >= recipe.neutral_share:
            costs = draw_costs(
                self._generator, len(network.config.types), len(group), network.device
            )
        tokens = self._text.packing.tensor(self._text.packing.tokens_of(group))
        loss = losses(network, self._text.batch(group), self._gold.take(tokens), costs).sum()

        self._optimizer.param_groups[0]["lr"] = recipe.learning_rate * (1 - share_done)
        self._optimizer.zero_grad()
        (loss * _TOKENS_PER_LOSS / self._batch_tokens).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), recipe.gradient_clip)
        self._optimizer.step()
        return loss.detach()
