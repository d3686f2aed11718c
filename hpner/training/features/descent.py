"""Following a feature model's gradient through a corpus: compiled on the CPU, batched elsewhere."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.observations import NO_FEATURE, FeatureText
from hpner.networks.features.scorer import Parts
from hpner.structs import Lattice, Packing, Segmentation
from hpner.structs.packing import Ints
from hpner.training.features.kernel import Graph, Step, Weights, run_pieces
from hpner.training.objectives.losses import Losses, negative_log_likelihood, perceptron_loss

_TOKENS_PER_SUM = 10_000
_TOKENS_PER_UPDATE = 500
_FEWEST_UPDATES = 100


@dataclass(frozen=True, eq=False)
class Examples:
    """Training sentences, as each token's features and its gold BIO tag."""

    text: FeatureText
    gold: Ints

    def take(self, sentences: Ints) -> "Examples":
        tokens = self.text.packing.tokens_of(sentences)
        text = FeatureText(self.text.packing.take(sentences), self.text.rows[tokens])
        return Examples(text, self.gold[tokens])


class Vectors(NamedTuple):
    """The flat vectors that an epoch reads and changes."""

    weights: Tensor  # gives the scores
    moved: Tensor  # gets the updates
    lag: Tensor | None = None  # gets them weighed by time, for averaging


class Descent:
    """Gradient steps, in which each row has its own share of the rate. Transitions take row 0's."""

    def __init__(
        self, network: LinearNetwork, examples: Examples, row_rates: NDArray[np.float32]
    ) -> None:
        self._network = network
        self._examples = examples
        self._graph = _graph(network)
        self._row_rates = row_rates
        by_row = torch.from_numpy(row_rates).to(network.device)
        by_edge = torch.from_numpy(np.repeat(row_rates, network.table.edge_counts))
        self._rates = Parts(by_row[:, None], by_edge.to(network.device), transitions=by_row[0])

    def run(
        self, pieces: Packing, generator: np.random.Generator, step: Step, vectors: Vectors
    ) -> Tensor:
        """Run one epoch, in an order that the generator draws, and give its summed loss."""
        order = generator.permutation(len(pieces.lengths))
        tokens = int(pieces.offsets[-1])
        if self._network.device.type == "cpu":
            return self.one_by_one(pieces, order, step, vectors)
        if vectors.moved is not vectors.weights:  # a plain sum, in any order
            return self.in_batches(pieces, pieces.groups(_TOKENS_PER_SUM), step, vectors)
        # Batches of like length would be quicker, but their updates are alike too, and overshoot.
        count = min(max(tokens // _TOKENS_PER_UPDATE, _FEWEST_UPDATES), len(order))
        return self.in_batches(pieces, np.array_split(order, count), step, vectors)

    def one_by_one(self, pieces: Packing, order: Ints, step: Step, vectors: Vectors) -> Tensor:
        loss = run_pieces(
            order,
            pieces.offsets,
            pieces.cut_ends,
            self._examples.text.rows.view(np.uint32),
            self._examples.gold,
            self._graph,
            step,
            self._row_rates,
            weights=as_arrays(self._network, vectors.weights),
            moved=as_arrays(self._network, vectors.moved),
            lag=as_arrays(self._network, vectors.moved if vectors.lag is None else vectors.lag),
        )
        return torch.tensor(loss, dtype=torch.float64)

    def in_batches(
        self, pieces: Packing, groups: Sequence[Ints], step: Step, vectors: Vectors
    ) -> Tensor:
        """Take a step for each group of pieces. With one piece in each, this is `one_by_one`."""
        total = vectors.weights.new_zeros((), dtype=torch.float64)
        time = step.time
        generator = np.random.default_rng(step.seed)
        examples = Examples(FeatureText(pieces, self._examples.text.rows), self._examples.gold)
        for group in groups:
            weights = vectors.weights.detach().requires_grad_()
            with torch.enable_grad():
                losses = self._losses(examples.take(group), weights, step, generator)
                shares = (step.largest_loss / losses.detach().clamp(min=1e-9)).clamp(max=1)
                [gradient] = torch.autograd.grad(losses, weights, shares)
            for part, rates in self._with_rates(gradient):
                part *= rates
            vectors.moved.sub_(gradient, alpha=step.rate)
            if vectors.lag is not None:
                vectors.lag.sub_(gradient, alpha=step.rate * time)
            total += losses.detach().sum()
            time += step.tick * len(group)
        return total

    def decay(self, weights: Tensor, rate: float) -> None:
        """Take a step down the weights' squared norm, which never overshoots zero."""
        for part, rates in self._with_rates(weights):
            part /= 1 + rate * rates

    def _with_rates(self, flat: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        return zip(self._network.parts(flat), self._rates, strict=True)

    def _losses(
        self, batch: Examples, weights: Tensor, step: Step, generator: np.random.Generator
    ) -> Losses:
        network = self._network
        packing, rows = batch.text.packing, batch.text.rows
        kept = np.where(generator.random(rows.shape) < step.dropout, NO_FEATURE, rows)
        reading = network.read_tags(FeatureText(packing, kept), weights)
        gain = 1 / (1 - step.dropout)
        forbidden = packing.tensor(~network.tags.allowed)
        lattice = Lattice(
            gain * reading.scores,
            reading.transitions.masked_fill(forbidden, -math.inf),
            (1,) * network.tags.count,
            packing,
            edges=reading.edges and reading.edges._replace(scores=gain * reading.edges.scores),
        )
        gold = packing.tensor(batch.gold)
        objective = perceptron_loss if step.is_perceptron else negative_log_likelihood
        return objective(lattice, Segmentation(gold, torch.ones_like(gold)))


def as_arrays(network: LinearNetwork, flat: Tensor) -> Weights:
    """View a flat vector on the CPU as the parts of a network's weights."""
    return Weights(*(part.numpy() for part in network.parts(flat)))


def _graph(network: LinearNetwork) -> Graph:
    table, allowed = network.table, network.tags.allowed
    plain = np.argwhere(allowed[:-1, :-1] & (network.edge_columns < 0))
    sources, targets = np.concatenate([table.pairs, plain]).T.astype(np.uint32, order="C")
    pair_of = np.full_like(network.edge_columns, -1)
    pair_of[sources, targets] = np.arange(len(sources))
    can_start = allowed[-1, :-1].copy()
    edge_starts = np.require(table.edge_starts, requirements="W")
    edge_pairs = np.require(table.edge_pairs, requirements="W")
    return Graph(sources, targets, pair_of, can_start, len(table.pairs), edge_starts, edge_pairs)
