"""What training minimizes."""

import torch
from jaxtyping import Float
from torch import Tensor

from hpner.models.batches import Batch
from hpner.models.network import Network
from hpner.models.output import shifted
from hpner.structs import Lattice, Segmentation
from hpner.training.costs import DrawnCosts


def negative_log_likelihood(lattice: Lattice, gold: Segmentation) -> Float[Tensor, " sentence"]:
    return lattice.log_partition() - lattice.score(gold)


def structured_hinge(
    lattice: Lattice, gold: Segmentation, costs: Float[Tensor, "sentence label"]
) -> Float[Tensor, " sentence"]:
    """By how much the gold fails to beat every other path by that path's cost."""
    rival = lattice.loss_augmented_path(gold, costs)
    return lattice.score(rival) + lattice.cost(rival, gold, costs) - lattice.score(gold)


def losses(
    network: Network, batch: Batch, gold: Segmentation, costs: DrawnCosts | None = None
) -> Float[Tensor, " sentence"]:
    """The network's own objective. Drawn costs enter both its output layer and the hinge."""
    features = network.encoder(batch)
    scores = network.output.neutral(features)
    if network.config.objective == "likelihood":
        return negative_log_likelihood(network.lattice(scores, batch.packing), gold)
    if costs is None:
        by_label = torch.ones(len(batch.packing.lengths), scores.shape[1], device=scores.device)
    else:
        shifts = network.output.shifts(features, costs.target)
        scores = shifted(scores, shifts, costs.pairs[batch.packing.sentence])
        by_label = costs.by_label(network.structure.label_types)
    return structured_hinge(network.lattice(scores, batch.packing), gold, by_label)
