"""Getting a feature model ready to train: its templates, its size and its L2 penalty."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

import numpy as np
import pandas as pd
import torch

from hpner.corpus.documents import folds
from hpner.decoding.structures import BioTags
from hpner.networks.config import FeatureConfig, NetworkConfig, preset
from hpner.networks.features.network import LinearNetwork
from hpner.networks.features.observations import Observations
from hpner.networks.features.table import FeatureTable, seen_edges, unpack_features
from hpner.networks.storage.packed import Packed
from hpner.networks.storage.weights import unpack
from hpner.networks.templates import missing_columns
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.training import options as defaults
from hpner.training.dev_scorer import DevScorer
from hpner.training.features.descent import Examples
from hpner.training.features.trainers import LBFGS_HISTORY, FeatureRecipe, feature_trainer
from hpner.training.features.transfer import SharedWeights
from hpner.training.options import PAPERS_L2_VALUES, TRAINERS, Options, read_templates
from hpner.training.request import Watcher
from hpner.training.runs import Run

FOLDS = 4
_RUNS_WORTH = len(PAPERS_L2_VALUES) * (FOLDS - 1)
CROSS_VALIDATION_SHARE = _RUNS_WORTH / (_RUNS_WORTH + 1)  # of a run's whole work
# How many copies of the weights each trainer holds, at the peak of training or of saving.
_COPIES = {"sgd": 3, "plain": 3, "averaged": 5, "lbfgs": 2 * LBFGS_HISTORY + 12}
_NUMBERS_PER_GB = 1e9 / 4
_OLDER_SOURCE = (
    "The --init model is from an earlier release, and its features can give away its training "
    "sentences, so only those that this corpus has too are kept"
)


def recipe_for(options: Options) -> FeatureRecipe:
    trainer = options.trainer or TRAINERS[options.model][0]
    l2 = dropout = 0.0
    if options.model == "feature-crf":
        l2 = options.l2 if isinstance(options.l2, int | float) else defaults.DEFAULT_L2
    if trainer != "lbfgs":
        dropout = defaults.DEFAULT_DROPOUT if options.dropout is None else options.dropout
    return FeatureRecipe(
        trainer, options.epoch_count, options.seed, l2, dropout, options.piece_length
    )


def features_for(run: Run) -> tuple[FeatureConfig, str | None]:
    """Choose the templates, without those whose column the corpus lacks.

    The note says what is left out, of the templates or of an older `--init` model's features.
    """
    if isinstance(run.start, Packed):
        assert isinstance(run.start.card.network.encoder, FeatureConfig)
        note = _OLDER_SOURCE if unpack_features(run.start.vectors).may_hold_rare_words else None
        return run.start.card.network.encoder, note
    asked = run.options.templates or read_templates("default")
    sentences = [*run.data.train, *run.data.dev]
    missing = " or ".join(missing_columns(asked, sentences))
    if not missing:
        return FeatureConfig(tuple(asked), bool(run.options.rich_edges)), None
    kept = tuple(template for template in asked if not missing_columns([template], sentences))
    if not kept:
        raise InputError(f"every template needs a {missing} column, which this corpus lacks")
    left_out = f"{len(asked) - len(kept)} of the {len(asked)} templates are left out"
    lacking = "This corpus" if missing_columns(asked, run.data.train) else "The dev split"
    note = f"{lacking} has no {missing} column, so {left_out}"
    return FeatureConfig(kept, bool(run.options.rich_edges)), note


def set_up(
    run: Run,
    sentences: Sequence[Sentence],
    device: torch.device,
    members: int = 1,
    *,
    keeps_all: bool = False,
) -> tuple[LinearNetwork, Examples]:
    """Make the network and its examples, or refuse a model or `members` that would not fit.

    Weights start at zero, or at an `--init` model's. Its features join the table, unless rare words
    may have shaped them. Then it only gives weights to the features that these sentences enrol.
    """
    _, structure, objective = preset(run.options.model)
    features, _ = features_for(run)
    config = NetworkConfig(structure, objective, run.data.types, 1, features)
    source = unpack(run.start).network if isinstance(run.start, Packed) else None
    assert source is None or isinstance(source, LinearNetwork)
    inherits = source is not None and not source.table.may_hold_rare_words

    observations = Observations(sentences, features.templates, device, keeps_all=keeps_all)
    keys, text = observations.enrol()
    if source and inherits:
        keys = np.union1d(keys, source.table.keys)
        text = observations.look_up(pd.Index(keys))
    tags = BioTags(len(config.types))
    gold = tags.of(MentionTable.of(sentences), config.types, text.packing.offsets)
    edges = gold[:0]
    if features.rich_edges:
        edges = seen_edges(observations.without_rare_words(text), gold, tags.count)
    shared = SharedWeights(source, keys, config.types) if source else None
    if shared and inherits:
        edges = np.union1d(edges, shared.edges)

    table = FeatureTable.of(keys, edges, tags.count)
    _check_size(run, members, table, tags.count)  # before any weight is made
    network = LinearNetwork(config, table)
    if shared:
        shared.copy_into(network, edges)
    return network.to(device), Examples(text, gold)


def choose_l2(run: Run, device: torch.device, watcher: Watcher) -> float:
    """Find which of the paper's L2 values has the best mean F1 over folds of the training text."""
    recipe = recipe_for(run.options)
    f1s_by_l2 = {l2: list[float]() for l2 in PAPERS_L2_VALUES}
    epochs_done = 0
    for train, held_out in folds(run.data.train, FOLDS):
        network, examples = set_up(run, train, device)
        first_weights = network.weights.data.clone()
        scorer = DevScorer(network, held_out)
        for l2, f1s in f1s_by_l2.items():
            network.weights.data.copy_(first_weights)
            trainer = feature_trainer(network, examples, replace(recipe, l2=l2))
            for epoch in range(recipe.epochs):
                trainer.run_epoch(epoch)
                epochs_done += 1
                watcher.advanced(epochs_done / (FOLDS * len(f1s_by_l2) * recipe.epochs))
            f1s.append(scorer.f1() or 0.0)
    best = max(f1s_by_l2, key=lambda l2: mean(f1s_by_l2[l2]))
    tried = ", ".join(f"{100 * mean(f1s):.2f} at {l2:g}" for l2, f1s in f1s_by_l2.items())
    watcher.noted(f"Cross-validation chose the L2 penalty {best:g}, from F1 {tried}")
    return best


def _check_size(run: Run, members: int, table: FeatureTable, tags: int) -> None:
    trainer = recipe_for(run.options).trainer
    copies = max(_COPIES[trainer], members)
    dev_tokens = sum(len(sentence.tokens) for sentence in run.data.dev)
    # Decoding keeps each token's score for every chain label and every pair of tags.
    plain = copies * len(table.keys) * tags + members * dev_tokens * 2 * tags
    rich = copies * len(table.edge_pairs) + (1 + members) * dev_tokens * len(table.pairs)
    needed = (plain + rich) / _NUMBERS_PER_GB
    limit = run.options.memory or defaults.DEFAULT_MEMORY
    if needed <= limit:
        return
    what = f"{len(table.keys):,} features for {len(run.data.types)} types"
    ways = []
    if rich:
        what += f", with rich edge features for {len(table.pairs):,} pairs of tags,"
        ways.append(f"drop --rich-edges, which leaves {plain / _NUMBERS_PER_GB:.2g} GB")
    if members > 1:
        ways.append("use fewer members")
    if trainer == "lbfgs":
        ways.append("use --trainer sgd")
    advice = "; ".join([*ways, "merge types or use fewer templates", "or raise --memory"])
    raise InputError(f"{what} would take {needed:.2g} GB, and the limit is {limit:g} GB; {advice}")
