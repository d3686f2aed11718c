"""What training minimizes."""

from jaxtyping import Float
from torch import Tensor

from hpner.decoding.costs import Costs
from hpner.networks.network import Reading
from hpner.networks.neural.batches import Batch
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.neural.output import shifted
from hpner.structs import Lattice, Margin, Packing, Segmentation
from hpner.training.drawn_costs import BatchCosts


def negative_log_likelihood(lattice: Lattice, gold: Segmentation) -> Float[Tensor, " sentence"]:
    return lattice.log_partition() - lattice.score(gold)


def softmax_margin(lattice: Lattice, margin: Margin) -> Float[Tensor, " sentence"]:
    """The likelihood, with each rival path raised by its cost (Gimpel and Smith 2010)."""
    return lattice.log_partition(margin) - lattice.score(margin.gold)


def structured_hinge(lattice: Lattice, margin: Margin) -> Float[Tensor, " sentence"]:
    """By how much the gold fails to beat every other path by that path's cost."""
    rival = lattice.best_path(margin)
    return lattice.score(rival) + lattice.cost(rival, margin) - lattice.score(margin.gold)


def perceptron_loss(lattice: Lattice, gold: Segmentation) -> Float[Tensor, " sentence"]:
    """Its gradient is the perceptron's update."""
    return lattice.score(lattice.best_path()) - lattice.score(gold)


def losses(
    network: NeuralNetwork,
    batch: Batch,
    gold: Segmentation,
    costs: BatchCosts | None = None,
    pieces: Packing | None = None,
) -> Float[Tensor, " sentence"]:
    """The network's own objective. Costs enter the loss and, if it takes them, its output.

    The encoder reads whole sentences. Only then are they cut into `pieces`.
    """
    reading = _read(network, batch, costs)
    if pieces is None:
        return _objective(network, reading, gold, costs)
    owners = batch.packing.sentence[pieces.firsts]
    costs = costs and costs._replace(values=costs.values[owners])
    by_piece = _objective(network, reading._replace(packing=pieces), gold.within(pieces), costs)
    return by_piece.new_zeros(len(batch.packing.lengths)).index_add(0, owners, by_piece)


def _read(network: NeuralNetwork, batch: Batch, costs: BatchCosts | None) -> Reading:
    features = network.encoder(batch)
    scores = network.output.neutral(features)
    if costs is None or not network.config.takes_costs:
        return Reading(batch.packing, scores, network.transitions)
    shifts = network.output.shifts(features, costs.target)
    scores = shifted(scores, shifts, costs.values[batch.packing.sentence])
    return Reading(batch.packing, scores, network.transitions_at(costs.target, costs.values[0]))


def _objective(
    network: NeuralNetwork, reading: Reading, gold: Segmentation, costs: BatchCosts | None
) -> Float[Tensor, " sentence"]:
    lattice = network.lattice(reading)
    if not network.config.preset.has_costs:
        return negative_log_likelihood(lattice, gold)
    if costs is None:
        neutral = reading.scores.new_tensor([Costs("").values])
        costs = BatchCosts(0, neutral.expand(len(reading.packing.lengths), -1))
    objective = structured_hinge if network.config.objective == "margin" else softmax_margin
    return objective(lattice, Margin(gold, costs.by_label(network.structure.label_types)))
