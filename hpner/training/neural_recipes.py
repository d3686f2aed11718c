"""The rates and sizes with which each kind of neural network trains."""

from dataclasses import replace

from hpner.networks.config import TunedConfig
from hpner.networks.neural.network import NeuralNetwork
from hpner.training.neural.trainer import Recipe
from hpner.training.runs import Run

_GENTLE_RATE = 2e-3  # on a backbone, and in the paper's fine-tunes
_BASE_SIZE, _BASE_RATE, _HIGHEST_RATE = 768, 6e-5, 4e-4
_FEWEST_TUNING_TOKENS, _MOST_PASSES = 80_000, 8


def recipe_for(run: Run, network: NeuralNetwork, tokens: int) -> Recipe:
    """Choose for a text's size. A small one gets small batches, or it has too few updates."""
    options, encoder = run.options, network.config.encoder
    batch_tokens = _within(tokens // 100, 50, Recipe.batch_tokens)
    recipe = Recipe(options.epoch_count, options.seed, options.piece_length, batch_tokens)
    if run.has_backbone or (run.init and options.costs):
        recipe = replace(recipe, learning_rate=_GENTLE_RATE)
    if not (network.tuned and isinstance(encoder, TunedConfig)):
        return recipe
    fewest_tokens = _within(tokens // 12, 50, 300)
    passes = round(_FEWEST_TUNING_TOKENS / (tokens * recipe.epochs))
    return replace(
        recipe,
        batch_tokens=_within(tokens // 250, fewest_tokens, 4000 if encoder.is_small else 1000),
        passes=1 if options.epochs else _within(passes, 1, _MOST_PASSES),
        # A narrower transformer takes larger steps.
        backbone_rate=min(_BASE_RATE * (_BASE_SIZE / network.encoder.size) ** 2, _HIGHEST_RATE),
    )


def _within(value: int, least: int, most: int) -> int:
    return min(max(value, least), most)
