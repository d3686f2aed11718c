"""Following a feature model's gradient through a corpus: compiled on the CPU, batched elsewhere."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from jaxtyping import Float
from numpy.typing import NDArray
from torch import Tensor

from hpner.networks.features.network import LinearNetwork, Parts
from hpner.networks.features.observations import NO_FEATURE, FeatureText
from hpner.structs import Lattice, Packing, Segmentation
from hpner.structs.packing import Ints
from hpner.training import online
from hpner.training.objectives import negative_log_likelihood, perceptron_loss
from hpner.training.online import Graph, Step

_TOKENS_PER_SUM = 10_000
_TOKENS_PER_UPDATE = 500
_FEWEST_UPDATES = 100


@dataclass(frozen=True, eq=False)
class Examples:
    """`gold` is each token's BIO tag."""

    text: FeatureText
    gold: Ints

    def take(self, sentences: Ints) -> "Examples":
        tokens = self.text.packing.tokens_of(sentences)
        text = FeatureText(self.text.packing.take(sentences), self.text.rows[tokens])
        return Examples(text, self.gold[tokens])


class Vectors(NamedTuple):
    """Scores come from `weights`, and updates go to `moved`. `lag` gets them weighed by time."""

    weights: Tensor
    moved: Tensor
    lag: Tensor | None = None


class Descent:
    def __init__(
        self, network: LinearNetwork, examples: Examples, row_rates: NDArray[np.float32]
    ) -> None:
        """A row's weights move at its own share of the rate, and the transitions at row 0's."""
        self._network = network
        self._examples = examples
        self._graph = _graph(network)
        self._row_rates = row_rates
        edge_rates = np.repeat(row_rates, network.table.edge_counts)
        by_row, by_edge = (torch.from_numpy(r).to(network.device) for r in (row_rates, edge_rates))
        self._rates = Parts(nodes=by_row[:, None], edges=by_edge, transitions=by_row[0])

    def run(
        self, pieces: Packing, generator: np.random.Generator, step: Step, vectors: Vectors
    ) -> Tensor:
        """The summed loss of one pass, in an order that the generator draws."""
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
        def arrays(flat: Tensor) -> online.Weights:
            return online.Weights(*(part.numpy() for part in self._network.parts(flat)))

        loss = online.run_pieces(
            order,
            pieces.offsets,
            pieces.cut_ends,
            self._examples.text.rows.view(np.uint32),
            self._examples.gold,
            self._graph,
            step,
            self._row_rates,
            weights=arrays(vectors.weights),
            moved=arrays(vectors.moved),
            lag=arrays(vectors.moved if vectors.lag is None else vectors.lag),
        )
        return torch.tensor(loss, dtype=torch.float64)

    def in_batches(
        self, pieces: Packing, groups: Sequence[Ints], step: Step, vectors: Vectors
    ) -> Tensor:
        """With one piece in each group, this is `one_by_one`."""
        total = vectors.weights.new_zeros((), dtype=torch.float64)
        time = step.time
        generator = np.random.default_rng(step.seed)
        examples = Examples(FeatureText(pieces, self._examples.text.rows), self._examples.gold)
        for group in groups:
            weights = vectors.weights.detach().requires_grad_()
            with torch.enable_grad():
                each = self._losses(examples.take(group), weights, step, generator)
                shares = (step.largest_loss / each.detach().clamp(min=1e-9)).clamp(max=1)
                [gradient] = torch.autograd.grad(each, weights, shares)
            for part, rates in self._with_rates(gradient):
                part *= rates
            vectors.moved.sub_(gradient, alpha=step.rate)
            if vectors.lag is not None:
                vectors.lag.sub_(gradient, alpha=step.rate * time)
            total += each.detach().sum()
            time += step.tick * len(group)
        return total

    def decay(self, weights: Tensor, rate: float) -> None:
        """A step down the weights' squared norm, which never overshoots zero."""
        for part, rates in self._with_rates(weights):
            part /= 1 + rate * rates

    def _with_rates(self, flat: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        return zip(self._network.parts(flat), self._rates, strict=True)

    def _losses(
        self, batch: Examples, weights: Tensor, step: Step, generator: np.random.Generator
    ) -> Float[Tensor, " piece"]:
        network, packing, rows = self._network, batch.text.packing, batch.text.rows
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


def _graph(network: LinearNetwork) -> Graph:
    table, allowed = network.table, network.tags.allowed
    plain = np.argwhere(allowed[:-1, :-1] & (network.edge_columns < 0))
    sources, targets = np.concatenate([table.pairs, plain]).T.astype(np.uint32, order="C")
    pair_of = np.full_like(network.edge_columns, -1)
    pair_of[sources, targets] = np.arange(len(sources))
    edges = (np.require(array, requirements="W") for array in (table.edge_starts, table.edge_pairs))
    return Graph(sources, targets, pair_of, allowed[-1, :-1].copy(), len(table.pairs), *edges)
