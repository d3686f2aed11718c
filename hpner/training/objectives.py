"""What training minimizes."""

from jaxtyping import Float
from torch import Tensor

from hpner.models.batches import Batch
from hpner.models.costs import Costs
from hpner.models.network import Network
from hpner.models.output import shifted
from hpner.structs import Lattice, Segmentation
from hpner.training.drawn_costs import BatchCosts


def negative_log_likelihood(lattice: Lattice, gold: Segmentation) -> Float[Tensor, " sentence"]:
    return lattice.log_partition() - lattice.score(gold)


def structured_hinge(
    lattice: Lattice, gold: Segmentation, costs: Float[Tensor, "sentence 2 label"]
) -> Float[Tensor, " sentence"]:
    """By how much the gold fails to beat every other path by that path's cost."""
    rival = lattice.loss_augmented_path(gold, costs)
    return lattice.score(rival) + lattice.cost(rival, gold, costs) - lattice.score(gold)


def losses(
    network: Network, batch: Batch, gold: Segmentation, costs: BatchCosts | None = None
) -> Float[Tensor, " sentence"]:
    """The network's own objective. Costs enter the hinge and, if it takes them, its output."""
    features = network.encoder(batch)
    scores = network.output.neutral(features)
    if network.config.objective == "likelihood":
        return negative_log_likelihood(network.lattice(scores, batch.packing), gold)
    transitions = None
    if costs is None:
        neutral = scores.new_tensor([Costs("").values]).expand(len(batch.packing.lengths), -1)
        costs = BatchCosts(0, neutral)
    elif network.config.takes_costs:
        shifts = network.output.shifts(features, costs.target)
        scores = shifted(scores, shifts, costs.values[batch.packing.sentence])
        transitions = network.transitions_at(costs.target, costs.values[0])
    by_label = costs.by_label(network.structure.label_types)
    return structured_hinge(network.lattice(scores, batch.packing, transitions), gold, by_label)
