"""The loss of each objective, and the costs of errors that enter it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from hpner.decoding.costs import MISSED_COST_RANGE, OTHER_COST_RANGE, TARGET_COST_RANGE, Costs
from hpner.decoding.decoder import Reading
from hpner.networks.neural.batches import Batch
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.neural.output import shifted
from hpner.structs import Lattice, Margin, Packing, Segmentation
from hpner.structs.packing import Ints

Losses = Float[Tensor, " sentence"]
_NEUTRAL_COSTS = Costs("").values
_NEUTRAL_SHARE = 0.2
_SHARE_WITH_A_MISSED_COST = 0.25


def negative_log_likelihood(lattice: Lattice, gold: Segmentation) -> Losses:
    return lattice.log_partition() - lattice.score(gold)


def softmax_margin(lattice: Lattice, margin: Margin) -> Losses:
    """Give the likelihood's loss with each path raised by its cost (Gimpel and Smith 2010)."""
    return lattice.log_partition(margin) - lattice.score(margin.gold)


def structured_hinge(lattice: Lattice, margin: Margin) -> Losses:
    """Measure by how much the gold fails to beat every other path by that path's cost."""
    rival = lattice.best_path(margin)
    return lattice.score(rival) + lattice.cost(rival, margin) - lattice.score(margin.gold)


def perceptron_loss(lattice: Lattice, gold: Segmentation) -> Losses:
    """Give the loss whose gradient is the perceptron's update."""
    return lattice.score(lattice.best_path()) - lattice.score(gold)


# A neural preset's loss, by the name of its objective. `Preset.has_costs` picks the table.
WITHOUT_COSTS = {"likelihood": negative_log_likelihood}
WITH_COSTS = {"likelihood": softmax_margin, "margin": structured_hinge}


class BatchCosts(NamedTuple):
    """A batch's costs. Its sentences share a target type, and each has its own `Costs.values`."""

    target: int
    values: Float[Tensor, "sentence 3"]

    def by_label(self, label_types: Ints) -> Float[Tensor, "sentence 2 label"]:
        """Give the cost of a false segment and of a missed one, for each label."""
        is_target = torch.from_numpy(label_types == self.target)
        is_target = is_target.to(self.values.device, non_blocking=True)
        false = torch.where(is_target, self.values[:, :1], self.values[:, 1:2])
        return torch.stack([false, self.values[:, 2:] * is_target], dim=1)


def draw_costs(
    generator: np.random.Generator, types: int, sentences: int, device: torch.device
) -> BatchCosts:
    """Draw costs log-uniformly over the sliders' ranges, so that one model learns them all."""
    lift = np.array([0, 0, 1])  # the missed cost starts at zero, which has no logarithm
    low, high = np.log(np.array([TARGET_COST_RANGE, OTHER_COST_RANGE, MISSED_COST_RANGE]).T + lift)
    values = np.exp(generator.uniform(low, high, size=(sentences, 3))) - lift
    values[generator.random(sentences) >= _SHARE_WITH_A_MISSED_COST, 2] = 0
    values[generator.random(sentences) < _NEUTRAL_SHARE] = _NEUTRAL_COSTS
    drawn = torch.from_numpy(values).float().to(device, non_blocking=True)
    return BatchCosts(int(generator.integers(types)), drawn)


def losses(
    network: NeuralNetwork,
    batch: Batch,
    golds: Sequence[Segmentation],
    costs: BatchCosts | None = None,
    pieces: Packing | None = None,
) -> Losses:
    """Give a network's loss on a batch. Costs enter the loss and, if it takes them, its output.

    It is the mean over `golds`, which are several where they are drawn from soft labels.
    The encoder reads whole sentences. Only then are they cut into `pieces`.
    """
    reading = _read(network, batch, costs)
    if pieces is None:
        return _mean_objective(network, reading, golds, costs)
    sentence_of = batch.packing.sentence[pieces.firsts]
    costs = costs and costs._replace(values=costs.values[sentence_of])
    reading = reading._replace(packing=pieces)
    by_piece = _mean_objective(network, reading, [gold.within(pieces) for gold in golds], costs)
    return by_piece.new_zeros(len(batch.packing.lengths)).index_add(0, sentence_of, by_piece)


def _read(network: NeuralNetwork, batch: Batch, costs: BatchCosts | None) -> Reading:
    features = network.encoder(batch)
    scores = network.output.neutral(features)
    if costs is None or not network.config.takes_costs:
        return Reading(batch.packing, scores, network.transitions)
    shifts = network.output.shifts(features, costs.target)
    scores = shifted(scores, shifts, costs.values[batch.packing.sentence])
    return Reading(batch.packing, scores, network.transitions_at(costs.target, costs.values[0]))


def _mean_objective(
    network: NeuralNetwork,
    reading: Reading,
    golds: Sequence[Segmentation],
    costs: BatchCosts | None,
) -> Losses:
    """Lay a copy of the text under each gold, so that one lattice serves them all."""
    copies, sentences = len(golds), len(reading.packing.lengths)
    if copies == 1:
        return _objective(network, reading, golds[0], costs)
    packing = reading.packing.take(np.tile(np.arange(sentences), copies))
    reading = reading._replace(packing=packing, scores=reading.scores.repeat(copies, 1))
    gold = Segmentation(*map(torch.cat, zip(*golds, strict=True)))
    costs = costs and costs._replace(values=costs.values.repeat(copies, 1))
    return _objective(network, reading, gold, costs).view(copies, sentences).mean(dim=0)


def _objective(
    network: NeuralNetwork, reading: Reading, gold: Segmentation, costs: BatchCosts | None
) -> Losses:
    lattice = network.lattice(reading)
    if not network.config.preset.has_costs:
        return WITHOUT_COSTS[network.config.objective](lattice, gold)
    if costs is None:
        neutral = reading.scores.new_tensor([_NEUTRAL_COSTS])
        costs = BatchCosts(0, neutral.expand(len(reading.packing.lengths), -1))
    margin = Margin(gold, costs.by_label(network.structure.label_types))
    return WITH_COSTS[network.config.objective](lattice, margin)
