"""Training a neural network epoch by epoch, with progress that outlives a kill."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from torch import Tensor

from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.storage.card import EpochResult
from hpner.structs import Segmentation
from hpner.structs.packing import Ints
from hpner.system import versioned
from hpner.system.errors import InputError
from hpner.system.files import write_whole
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.training.objectives.losses import BatchCosts, draw_costs, losses
from hpner.training.objectives.pieces import draw_cuts
from hpner.training.objectives.soft_labels import SoftLabels

FORMAT_VERSION = 1  # of saved progress
_ONE_RUN_AT_A_TIME = threading.Lock()  # torch has one random generator in a process
_TOKENS_PER_LOSS = 15  # so the gradient clip acts on about one sentence, whatever a batch holds


@dataclass(frozen=True)
class Recipe:
    """How to train. The first `neutral_share` of the steps are at costs (1, 1), and not drawn."""

    epochs: int
    seed: int
    piece_length: float | None = None
    batch_tokens: int = 500
    passes: int = 1  # over the text, in each epoch
    learning_rate: float = 5e-3
    backbone_rate: float = 0.0
    warm_up_share: float = 0.08  # of the backbone alone
    weight_decay: float = 0.03
    gradient_clip: float = 5.0
    neutral_share: float = 0.6


@contextmanager
def own_randomness(device: torch.device, seed: int) -> Iterator[None]:
    """Give the block torch's random generator to itself, and leave it as it was found."""
    gpus = [device] if device.type == "cuda" else []
    with _ONE_RUN_AT_A_TIME, torch.random.fork_rng(devices=gpus):
        torch.manual_seed(seed)
        yield


class Trainer:
    """AdamW, with a learning rate that falls linearly to zero over all epochs."""

    def __init__(
        self,
        network: NeuralNetwork,
        sentences: Sequence[Sentence],
        recipe: Recipe,
        repeats: Ints | None = None,  # how many times each sentence counts
        soft_labels: MentionTable | None = None,  # in place of the sentences' own mentions
    ) -> None:
        self._network = network
        self._recipe = recipe
        self._repeats = repeats
        self._text = network.index(sentences)
        self._gold = network.gold_path(sentences, self._text.packing)
        self._soft_labels = soft_labels and SoftLabels(soft_labels, self._text.packing.offsets)
        self._generator = np.random.default_rng(recipe.seed)
        named = {name: each for name, each in network.named_parameters() if each.requires_grad}
        self._parameters = list(named.values())
        head = [each for name, each in named.items() if not name.startswith("tuned.")]
        backbone = [each for name, each in named.items() if name.startswith("tuned.")]
        self._optimizer = torch.optim.AdamW(
            [{"params": group} for group in (head, backbone) if group],
            recipe.learning_rate,
            weight_decay=recipe.weight_decay,
            fused=network.device.type in ("cpu", "cuda"),
        )

    def run_epoch(self, epoch: int, advance: Callable[[float], None] = lambda _: None) -> Tensor:
        """Train one epoch, from 0, and give a token's mean loss. `advance` hears the share done."""
        self._network.train()
        recipe = self._recipe
        cuts = draw_cuts(self._text.packing, recipe.piece_length, recipe.seed, epoch)
        total = torch.zeros((), device=self._network.device)
        passes = recipe.epochs * recipe.passes
        for done in range(epoch * recipe.passes, (epoch + 1) * recipe.passes):
            groups = self._text.groups(recipe.batch_tokens, self._generator)
            golds = self._golds()
            for index, group in enumerate(groups):
                total += self._step(group, golds, cuts, (done + index / len(groups)) / passes)
                advance((done + (index + 1) / len(groups)) / passes)
        return total / (recipe.passes * int(self._text.packing.offsets[-1]))

    def save_progress(self, path: Path, history: Sequence[EpochResult]) -> None:
        """Save all that the next epoch depends on."""
        tensors = {f"network/{name}": each for name, each in self._network.state_dict().items()}
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": each for name, each in moments.items()}
        tensors["random/cpu"] = torch.get_rng_state()
        if self._network.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        on_host = {name: tensor.cpu() for name, tensor in tensors.items()}
        facts = {"format": FORMAT_VERSION, "history": [asdict(epoch) for epoch in history]}
        facts["generator"] = self._generator.bit_generator.state
        write_whole(path, safetensors.torch.save(on_host, {"hpner": json.dumps(facts)}))

    def restore_progress(self, path: Path) -> list[EpochResult]:
        """Go back to where `save_progress` was called, and give the epochs done by then."""
        try:
            with safe_open(path, "pt") as file:
                facts = json.loads(file.metadata()["hpner"])
            if facts["format"] == FORMAT_VERSION:
                history = [EpochResult(**epoch) for epoch in facts["history"]]
                tensors = safetensors.torch.load(path.read_bytes())
                self._generator.bit_generator.state = facts["generator"]
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            cause = f"this saved progress cannot be read ({error}); delete it to start afresh"
            raise InputError.at(path, None, cause) from None
        if facts["format"] != FORMAT_VERSION:
            raise versioned.other_version(path, facts["format"], FORMAT_VERSION)

        def under(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): t for k, t in tensors.items() if k.startswith(prefix)}

        self._network.load_state_dict(under("network/"))
        indices = {int(name.split("/")[0]) for name in under("optimizer/")}
        moments = {index: under(f"optimizer/{index}/") for index in indices}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        torch.set_rng_state(tensors["random/cpu"])
        if "random/cuda" in tensors and self._network.device.type == "cuda":
            torch.cuda.set_rng_state(tensors["random/cuda"])
        return history

    def _golds(self) -> list[Segmentation]:
        if not self._soft_labels:
            return [self._gold]
        draws = self._soft_labels.draws(self._generator)
        return [self._network.path_of(drawn, self._text.packing) for drawn in draws]

    def _costs(self, sentences: int, share_done: float) -> BatchCosts | None:
        config, device = self._network.config, self._network.device
        if config.fixed_costs:
            values = torch.tensor([config.fixed_costs.values], device=device).expand(sentences, -1)
            return BatchCosts(config.types.index(config.fixed_costs.target), values)
        if config.takes_costs and share_done >= self._recipe.neutral_share:
            draws = 1 if config.shifts_transitions else sentences  # a batch shares its transitions
            target, values = draw_costs(self._generator, len(config.types), draws, device)
            return BatchCosts(target, values.expand(sentences, -1))
        return None

    def _step(
        self, group: Ints, golds: Sequence[Segmentation], cuts: NDArray[np.bool_], share_done: float
    ) -> Tensor:
        recipe, packing = self._recipe, self._text.packing
        tokens = packing.tokens_of(group)
        batch = self._text.batch(group)
        rows = packing.tensor(tokens)
        golds = [gold.take(rows) for gold in golds]
        costs = self._costs(len(group), share_done)
        pieces = batch.packing.cut_before(cuts[tokens]) if recipe.piece_length else None
        by_sentence = losses(self._network, batch, golds, costs, pieces)
        if self._repeats is not None:
            by_sentence = by_sentence * packing.tensor(self._repeats[group])
        loss = by_sentence.sum()

        warmth = min(1, share_done / recipe.warm_up_share)
        rates = (recipe.learning_rate, recipe.backbone_rate * warmth)
        for parameters, rate in zip(self._optimizer.param_groups, rates, strict=False):
            parameters["lr"] = rate * (1 - share_done)
        self._optimizer.zero_grad()
        (loss * _TOKENS_PER_LOSS / recipe.batch_tokens).backward()
        torch.nn.utils.clip_grad_norm_(self._parameters, recipe.gradient_clip)
        self._optimizer.step()
        return loss.detach()
