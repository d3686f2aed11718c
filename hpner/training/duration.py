"""Estimating how long training will take, by timing a short trial on the machine at hand."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch

from hpner.networks.devices import choose_device
from hpner.networks.neural import vector_cache
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.tuned import TunedBackbone
from hpner.system.errors import on_a_gpu
from hpner.text.passages import chunks
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts
from hpner.training.neural.trainer import Trainer, own_randomness
from hpner.training.neural_recipes import recipe_for
from hpner.training.runs import Run

_TRIAL_TOKENS = {"cpu": 1_000, "cuda": 16_000}


class Duration(NamedTuple):
    """A run's seconds. Runs on one frozen backbone share its `reading` of the corpus."""

    reading: float
    training: float


@on_a_gpu()
def estimate(run: Run, more_tokens: int = 0) -> Duration:
    """Time a network that is then thrown away. `more_tokens` will be added to the training text."""
    data, device = run.data, choose_device(run.options.device)
    tokens = _tokens(data.train) + more_tokens
    sample = trial_text(data.train, device)
    with own_randomness(device, run.options.seed):
        network = run.initial_network().to(device)
        backbone = network.vectors
        reading = seconds_a_token(network.index, sample)
        if isinstance(backbone, TunedBackbone) and run.fine_tunes:
            network.tuned = backbone.trainable(device)
        recipe = recipe_for(run, network, tokens)
        trainer = Trainer(network, sample, replace(recipe, epochs=2, passes=1))
        trainer.run_epoch(0)  # it compiles the kernels
        training = _seconds(lambda: trainer.run_epoch(1)) / _tokens(sample)

    training *= tokens * recipe.epochs * recipe.passes
    if network.tuned:  # dev is read after each epoch, and once more at the end
        return Duration(0.0, training + reading * _tokens(data.dev) * (recipe.epochs + 1))
    if isinstance(backbone, Backbone):
        missing = vector_cache.missing(backbone, [*chunks(data.train), *chunks(data.dev)])
        return Duration(reading * (sum(map(_tokens, missing)) + more_tokens), training)
    return Duration(0.0, training)


def trial_text(sentences: Sequence[Sentence], device: torch.device) -> Sequence[Sentence]:
    enough = int(token_counts(sentences).cumsum().searchsorted(_TRIAL_TOKENS[device.type]))
    return sentences[: enough + 1]


def seconds_a_token(
    read: Callable[[Sequence[Sentence]], object], sample: Sequence[Sentence]
) -> float:
    read(sample[:1])  # it builds the model
    return _seconds(lambda: read(sample)) / _tokens(sample)


def worded(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 2:
        return "This will take a minute or two at most"
    amount = f"{minutes} minutes" if minutes < 100 else f"{minutes / 60:.1f} hours"
    return f"This will take about {amount}"


def _seconds(work: Callable[[], object]) -> float:
    def now() -> float:
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        return time.perf_counter()

    start = now()
    work()
    return now() - start


def _tokens(sentences: Sequence[Sentence]) -> int:
    return int(token_counts(sentences).sum())
