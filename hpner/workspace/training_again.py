"""Training a model again with its own options, on a corpus with its corrections."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.corrections.correction import Correction
from hpner.corpus.splits import Corpus
from hpner.models import catalog
from hpner.networks.config import FeatureConfig, TunedConfig
from hpner.networks.storage.card import Card, read_card
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.training.options import Options, Scale
from hpner.workspace import corrections, jobs
from hpner.workspace.names import free_name


class Recipe(NamedTuple):
    """How a model was trained, apart from its corpus."""

    task: jobs.Task
    options: Options
    scale: Scale


def corrections_to_learn(corpus: Path) -> tuple[Correction, ...]:
    """Give the corrections of the splits that training reads, which test is not."""
    return tuple(each for each in corrections.of(corpus) if each.file != "test")


def recipes_of(names: Iterable[str]) -> dict[str, Recipe]:
    """Find how some listed models were trained, by job or else by card, where that is known."""
    listed, _ = jobs.listed()
    cards = _cards()
    recipes = {}
    for name in names:
        job = listed.get(name)
        if job and job.status.state == "finished":
            recipes[name] = Recipe(job.request.task, job.request.options, job.request.scale)
            continue
        options = _options_in(cards[name], cards) if name in cards else None
        if options:
            recipes[name] = Recipe("model", options, Scale())
    return recipes


def start(name: str, recipe: Recipe, corpus: Corpus, listed_as: str) -> str:
    """Start the job, and give the new model's name.

    The job keeps the corrections as they are now. No corrected copy of the corpus is stored.
    """
    path = str(corpus.path.absolute())
    to_learn = corrections_to_learn(corpus.path)
    request = jobs.Request(
        recipe.task, path, listed_as, recipe.options, recipe.scale, corrections=to_learn
    )
    return jobs.start(free_name(f"{name.removesuffix('-corrected')}-corrected"), request)


def _cards() -> dict[str, Card]:
    """Give the card of each listed model that has one."""
    cards = {}
    for name, folder in (catalog.shipped() | catalog.users_models()).items():
        with suppress(InputError):
            cards[name] = read_card(folder)
    return cards


def _options_in(card: Card, cards: dict[str, Card]) -> Options | None:
    """Read the options off a card, or give None if it lacks one or what the model began with."""
    network, training = card.network, card.training
    if len(card.weights) > 1 or not training.history or training.had_a_teacher:
        return None
    options = Options(
        network.preset_name,
        epochs=len(training.history),
        seed=training.seed,
        max_width=network.max_width if network.structure == "semi-markov" else None,
        costs=network.fixed_costs,
        piece_length=training.piece_length,
        trainer=training.trainer,
        l2=training.l2 if network.preset_name == "feature-crf" else None,
    )
    encoder = network.encoder
    if isinstance(encoder, FeatureConfig) and training.trainer != "lbfgs":
        if training.dropout is None:
            return None
        options = replace(options, dropout=training.dropout)
    is_tuned = isinstance(encoder, TunedConfig)
    if training.init:
        others = {other.weights[0]: name for name, other in cards.items() if other is not card}
        init = others.get(training.init)
        return replace(options, init=init, fine_tune=is_tuned or None) if init else None
    if isinstance(encoder, FeatureConfig):
        return replace(options, templates=encoder.templates, rich_edges=encoder.rich_edges)
    if isinstance(encoder, TunedConfig) and encoder.is_small:  # only a student starts as that
        return None
    if network.backbone:
        return replace(options, backbone=network.backbone, fine_tune=is_tuned or None)
    has_shipped_vectors = card.vectors == read_card(locations.SHIPPED_CHECKPOINTS / "crf").vectors
    return options if has_shipped_vectors else None
