"""Getting a feature model ready to train: its templates, its size and its L2 penalty."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import mean

import torch

from hpner.corpus.documents import folds
from hpner.networks.config import FeatureConfig, NetworkConfig, preset
from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.table import FeatureTable
from hpner.networks.storage.packed import Packed
from hpner.networks.storage.weights import unpack, unpack_features
from hpner.networks.templates import missing_columns
from hpner.system.errors import InputError
from hpner.text.sentences import Sentence
from hpner.training import feature_setup
from hpner.training.descent import Examples
from hpner.training.dev_scorer import DevScorer
from hpner.training.feature_trainers import LBFGS_HISTORY, FeatureRecipe, feature_trainer
from hpner.training.options import (
    DEFAULT_DROPOUT,
    DEFAULT_L2,
    DEFAULT_MEMORY,
    PAPERS_L2_VALUES,
    TRAINERS,
    Options,
    read_templates,
)
from hpner.training.runs import Run

FOLDS = 4
_RUNS_WORTH = len(PAPERS_L2_VALUES) * (FOLDS - 1)
CROSS_VALIDATION_SHARE = _RUNS_WORTH / (_RUNS_WORTH + 1)  # of a run's whole work
# Of the weights, at the peak of training or of saving.
_COPIES = {"sgd": 3, "plain": 3, "averaged": 5, "lbfgs": 2 * LBFGS_HISTORY + 12}
_BYTES = 4
_OLDER_SOURCE = (
    "The --init model is from an earlier release, and its features can give away its training "
    "sentences, so only those that this corpus has too are kept"
)


def recipe_for(options: Options) -> FeatureRecipe:
    trainer = options.trainer or TRAINERS[options.model][0]
    l2 = options.l2 if isinstance(options.l2, int | float) else DEFAULT_L2
    dropout = DEFAULT_DROPOUT if options.dropout is None else options.dropout
    is_crf, is_online = options.model == "feature-crf", trainer != "lbfgs"
    schedule = trainer, options.passes, options.seed
    return FeatureRecipe(*schedule, l2 * is_crf, dropout * is_online, options.piece_length)


def may_hold_rare_words(packed: Packed) -> bool:
    """Whether a feature model is from a release that kept every feature."""
    return unpack_features(packed.vectors).may_hold_rare_words


def features_for(run: Run) -> tuple[FeatureConfig, str | None]:
    """Choose the templates, without those whose column the corpus lacks.

    The note says what is left out, of the templates or of an older `--init` model's features.
    """
    if isinstance(run.start, Packed):
        assert isinstance(run.start.card.network.encoder, FeatureConfig)
        note = _OLDER_SOURCE if may_hold_rare_words(run.start) else None
        return run.start.card.network.encoder, note
    asked = run.options.templates or read_templates("default")
    sentences = [*run.data.train, *run.data.dev]
    missing = " or ".join(missing_columns(asked, sentences))
    kept = tuple(t for t in asked if not (missing and missing_columns([t], sentences)))
    if not kept:
        raise InputError(f"every template needs a {missing} column, which this corpus lacks")
    left_out = f"{len(asked) - len(kept)} of the {len(asked)} templates are left out"
    lacking = "This corpus" if missing_columns(asked, run.data.train) else "The dev split"
    note = f"{lacking} has no {missing} column, so {left_out}" if missing else None
    return FeatureConfig(kept, bool(run.options.rich_edges)), note


def set_up(
    run: Run,
    sentences: Sequence[Sentence],
    device: torch.device,
    members: int = 1,
    *,
    keeps_all: bool = False,
) -> tuple[LinearNetwork, Examples]:
    """Refuses a model, or an ensemble of `members`, that would not fit."""
    _, structure, objective = preset(run.options.model)
    config = NetworkConfig(structure, objective, run.data.types, 1, features_for(run)[0])
    source = unpack(run.start).network if isinstance(run.start, Packed) else None
    assert source is None or isinstance(source, LinearNetwork)
    check = partial(_check_size, run, config, members)
    return feature_setup.set_up(config, sentences, device, source, check, keeps_all=keeps_all)


def cross_validate(
    run: Run, device: torch.device, advance: Callable[[float], None]
) -> dict[float, float]:
    """The mean F1 of each of the paper's L2 values, over folds of the training documents."""
    recipe, scores = recipe_for(run.options), {l2: list[float]() for l2 in PAPERS_L2_VALUES}
    passes, done = FOLDS * len(scores) * recipe.epochs, 0
    for train, held in folds(run.data.train, FOLDS):
        network, examples = set_up(run, train, device)
        start, evaluator = network.weights.data.clone(), DevScorer(network, held)
        for l2, f1s in scores.items():
            network.weights.data.copy_(start)
            trainer = feature_trainer(network, examples, replace(recipe, l2=l2))
            for epoch in range(recipe.epochs):
                trainer.run_pass(epoch)
                advance((done := done + 1) / passes)
            f1s.append(evaluator.f1() or 0.0)
    return {l2: mean(f1s) for l2, f1s in scores.items()}


def _check_size(run: Run, config: NetworkConfig, members: int, table: FeatureTable) -> None:
    options, tags = run.options, 1 + 2 * len(config.types)
    trainer, dev_tokens = recipe_for(options).trainer, sum(len(s.tokens) for s in run.data.dev)
    copies, limit = max(_COPIES[trainer], members), 1e9 * (options.memory or DEFAULT_MEMORY)
    # Decoding keeps each token's score for every chain label and every pair of tags.
    plain = _BYTES * (copies * len(table.keys) * tags + members * dev_tokens * 2 * tags)
    rich = _BYTES * (copies * len(table.edge_pairs) + (1 + members) * dev_tokens * len(table.pairs))
    if plain + rich <= limit:
        return
    what, ways = f"{len(table.keys):,} features for {len(config.types)} types", []
    if rich:
        what += f", with rich edge features for {len(table.pairs):,} pairs of tags,"
        ways.append(f"drop --rich-edges, which leaves {plain / 1e9:.2g} GB")
    if members > 1:
        ways.append("use fewer members")
    if trainer == "lbfgs":
        ways.append("use --trainer sgd")
    raise InputError(
        f"{what} would take {(plain + rich) / 1e9:.2g} GB, and the limit is {limit / 1e9:g} GB; "
        f"{'; '.join([*ways, 'merge types or use fewer templates'])}; or raise --memory"
    )
