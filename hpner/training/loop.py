"""Training a neural model, pass by pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hpner.networks.neural.network import NeuralNetwork
from hpner.structs.packing import Ints
from hpner.text.sentences import Sentence
from hpner.training.drawn_costs import BatchCosts, draw_costs
from hpner.training.objectives import losses
from hpner.training.pieces import draw_cuts

FINE_TUNING_RATE = 2e-3
_BACKBONE_RATE = 3e-5
_WARM_UP_SHARE = 0.1
_LARGEST_BATCH = 500
_SMALLEST_BATCH = 50
_FEWEST_STEPS_PER_PASS = 100
# The gradient clip acts on the loss of about one sentence, whatever a batch holds.
_TOKENS_PER_LOSS = 15


@dataclass(frozen=True)
class Recipe:
    """`neutral_share` of the steps train at costs (1, 1), and the rest at drawn costs."""

    epochs: int
    seed: int
    piece_length: float | None = None
    learning_rate: float = 5e-3
    weight_decay: float = 0.03
    gradient_clip: float = 5.0
    neutral_share: float = 0.6


class Trainer:
    """AdamW, with a learning rate that falls linearly to zero over all passes."""

    def __init__(
        self,
        network: NeuralNetwork,
        sentences: Sequence[Sentence],
        recipe: Recipe,
        weights: Ints | None = None,
    ) -> None:
        """`weights` says how many times each sentence counts."""
        self._network, self._recipe, self._weights = network, recipe, weights
        self._text = network.index(sentences)
        self._gold = network.gold_path(sentences, self._text.packing)
        self._generator = np.random.default_rng(recipe.seed)
        named = dict(network.named_parameters())
        self._parameters = list(named.values())
        own = [p for name, p in named.items() if not name.startswith("tuned.")]
        tuned = [p for name, p in named.items() if name.startswith("tuned.")]
        self._optimizer = torch.optim.AdamW(
            [{"params": group} for group in (own, tuned) if group],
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
        recipe, packing = self._recipe, self._text.packing
        groups = self._text.groups(self._batch_tokens, self._generator)
        cuts = draw_cuts(packing, recipe.piece_length, recipe.seed, epoch)
        total = torch.zeros((), device=self._network.device)
        for index, group in enumerate(groups):
            total += self._step(group, cuts, (epoch + index / len(groups)) / recipe.epochs)
            advance((epoch + (index + 1) / len(groups)) / recipe.epochs)
        return total / self._tokens

    def state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """All that the next pass depends on: tensors, and the state of numpy's generator."""
        tensors = {f"network/{name}": t for name, t in self._network.state_dict().items()}
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": t for name, t in moments.items()}
        tensors["random/cpu"] = torch.get_rng_state()
        if self._network.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        on_host = {name: tensor.cpu() for name, tensor in tensors.items()}
        return on_host, dict(self._generator.bit_generator.state)

    def restore(self, tensors: dict[str, Tensor], generator: dict[str, Any]) -> None:
        def under(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): t for k, t in tensors.items() if k.startswith(prefix)}

        self._network.load_state_dict(under("network/"))
        indices = {int(name.split("/")[0]) for name in under("optimizer/")}
        moments = {index: under(f"optimizer/{index}/") for index in indices}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        torch.set_rng_state(tensors["random/cpu"])
        if "random/cuda" in tensors and self._network.device.type == "cuda":
            torch.cuda.set_rng_state(tensors["random/cuda"])
        self._generator.bit_generator.state = generator

    def _costs(self, sentences: int, share_done: float) -> BatchCosts | None:
        config, device = self._network.config, self._network.device
        if fixed := config.fixed_costs:
            values = torch.tensor([fixed.values], device=device).expand(sentences, -1)
            return BatchCosts(config.types.index(fixed.target), values)
        if config.takes_costs and share_done >= self._recipe.neutral_share:
            draws = 1 if config.shifts_transitions else sentences  # a batch shares its transitions
            target, values = draw_costs(self._generator, len(config.types), draws, device)
            return BatchCosts(target, values.expand(sentences, -1))
        return None

    def _step(self, group: Ints, cuts: NDArray[np.bool_], share_done: float) -> Tensor:
        network, recipe, packing = self._network, self._recipe, self._text.packing
        tokens = packing.tokens_of(group)
        batch = self._text.batch(group)
        gold = self._gold.take(packing.tensor(tokens))
        costs = self._costs(len(group), share_done)
        pieces = batch.packing.cut_before(cuts[tokens]) if recipe.piece_length else None
        each = losses(network, batch, gold, costs, pieces)
        if self._weights is not None:
            each = each * packing.tensor(self._weights[group])
        loss = each.sum()

        rates = recipe.learning_rate, _BACKBONE_RATE * min(1, share_done / _WARM_UP_SHARE)
        for parameters, rate in zip(self._optimizer.param_groups, rates, strict=False):
            parameters["lr"] = rate * (1 - share_done)
        self._optimizer.zero_grad()
        (loss * _TOKENS_PER_LOSS / self._batch_tokens).backward()
        torch.nn.utils.clip_grad_norm_(self._parameters, recipe.gradient_clip)
        self._optimizer.step()
        return loss.detach()
