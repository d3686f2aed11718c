"""What training minimizes."""

from jaxtyping import Float
from torch import Tensor

from hpner.models.batches import Batch
from hpner.models.costs import Costs
from hpner.models.network import Reading
from hpner.models.neural import NeuralNetwork
from hpner.models.output import shifted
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
    features, sentences = network.encoder(batch), batch.packing
    scores = network.output.neutral(features)
    transitions: Tensor = network.transitions
    if costs and network.config.takes_costs:
        shifts = network.output.shifts(features, costs.target)
        scores = shifted(scores, shifts, costs.values[sentences.sentence])
        transitions = network.transitions_at(costs.target, costs.values[0])
    lattice = network.lattice(Reading(pieces or sentences, scores, transitions))
    gold, owners = (
        (gold.within(pieces), sentences.sentence[pieces.firsts]) if pieces else (gold, None)
    )
    if not network.config.preset.has_costs:
        each = negative_log_likelihood(lattice, gold)
    else:
        neutral = scores.new_tensor([Costs("").values]).expand(len(sentences.lengths), -1)
        by_label = (costs or BatchCosts(0, neutral)).by_label(network.structure.label_types)
        objective = structured_hinge if network.config.objective == "margin" else softmax_margin
        each = objective(lattice, Margin(gold, by_label if owners is None else by_label[owners]))
    return (
        each
        if owners is None
        else each.new_zeros(len(sentences.lengths)).index_add(0, owners, each)
    )
