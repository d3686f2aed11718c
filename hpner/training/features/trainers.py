"""Training a feature model: online, by SGD or as a perceptron, or by L-BFGS."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.observations import NO_FEATURE
from hpner.training.features.descent import Descent, Examples, Vectors
from hpner.training.features.kernel import Step
from hpner.training.objectives.pieces import draw_cuts

LBFGS_HISTORY = 5
_SGD_RATE = 0.15
# A feature seen n times moves at n to this power of the rate, so that rare ones are learnt too.
_FREQUENCY_POWER = -0.25
# Any rate gives a perceptron the same paths. This one puts its scores on the scale of a CRF's.
_PERCEPTRON_RATE = 0.125
_LARGEST_LOSS = 50.0
_NEGLIGIBLE_GRADIENT = 1e-3
_MOST_LINE_SEARCH_STEPS = 25


@dataclass(frozen=True)
class FeatureRecipe:
    """How to train. A CRF's objective is its summed loss plus `l2` / 2 times the squared norm."""

    trainer: str
    epochs: int
    seed: int = 0
    l2: float = 0.0
    dropout: float = 0.0
    piece_length: float | None = None


class OnlineTrainer:
    """SGD, whose rate falls linearly to zero over the epochs, or a perceptron, whose rate stays."""

    def __init__(self, network: LinearNetwork, examples: Examples, recipe: FeatureRecipe) -> None:
        self._network = network
        self._packing = examples.text.packing
        self._recipe = recipe
        counts = np.ones(len(network.table.keys))
        if recipe.trainer == "sgd":
            counts = np.bincount(examples.text.rows.ravel(), minlength=len(counts)).clip(min=1)
            counts[NO_FEATURE] = len(examples.gold)
        self._descent = Descent(network, examples, (counts**_FREQUENCY_POWER).astype(np.float32))
        weights = network.weights.data
        self._vectors = Vectors(weights, weights)
        if recipe.trainer == "averaged":
            latest = weights.clone()
            self._vectors = Vectors(latest, latest, torch.zeros_like(weights))

    def run_epoch(self, epoch: int) -> Tensor:
        """Train one epoch, counted from 0, and give a token's mean loss."""
        recipe, packing = self._recipe, self._packing
        weights, _, lag = self._vectors
        pieces = packing.cut_before(draw_cuts(packing, recipe.piece_length, recipe.seed, epoch))
        generator = np.random.default_rng([recipe.seed, epoch, 3])
        if recipe.trainer == "sgd":
            rate = _SGD_RATE * (1 - epoch / recipe.epochs)
            step = Step(False, rate, largest_loss=_LARGEST_LOSS, negligible=_NEGLIGIBLE_GRADIENT)
            self._descent.decay(weights, rate * recipe.l2)
        else:
            step = Step(is_perceptron=True, rate=_PERCEPTRON_RATE)
        step = step._replace(dropout=float(recipe.dropout), seed=int(generator.integers(2**63)))
        if lag is not None:
            step = step._replace(time=float(epoch), tick=1 / len(pieces.lengths))
        loss = self._descent.run(pieces, generator, step, self._vectors)
        if lag is not None:
            # The mean of the weights after every piece so far (Daumé 2006).
            torch.sub(weights, lag, alpha=1 / (epoch + 1), out=self._network.weights.data)
        return loss / int(packing.offsets[-1])


class LbfgsTrainer:
    """L-BFGS. An epoch is one iteration, whose line search mostly reads the corpus once."""

    def __init__(self, network: LinearNetwork, examples: Examples, recipe: FeatureRecipe) -> None:
        self._weights = network.weights
        self._packing = examples.text.packing
        self._l2 = recipe.l2
        self._descent = Descent(network, examples, np.ones(len(network.table.keys), np.float32))
        self._optimizer = torch.optim.LBFGS(
            [network.weights],
            max_iter=1,
            max_eval=_MOST_LINE_SEARCH_STEPS,
            history_size=LBFGS_HISTORY,
            line_search_fn="strong_wolfe",
        )
        self._last_point: Tensor | None = None  # torch begins each step by asking for it again

    def run_epoch(self, epoch: int) -> Tensor:
        self._optimizer.step(self.objective)
        return self.objective() / int(self._packing.offsets[-1])

    def objective(self) -> Tensor:
        """Give the objective at the present weights, and set its gradient."""
        weights = self._weights.data
        if self._last_point is None or not torch.equal(self._last_point, weights):
            gradient = self._weights.grad = self._l2 * weights
            penalty = (gradient @ weights).double() / 2
            climb = Step(is_perceptron=False, rate=-1.0)
            order = np.random.default_rng(0)
            loss = self._descent.run(self._packing, order, climb, Vectors(weights, gradient))
            self._last_point = weights.clone()
            self._last_value = loss + penalty
        return self._last_value


def feature_trainer(
    network: LinearNetwork, examples: Examples, recipe: FeatureRecipe
) -> OnlineTrainer | LbfgsTrainer:
    kind = LbfgsTrainer if recipe.trainer == "lbfgs" else OnlineTrainer
    return kind(network, examples, recipe)
