"""Doing one training run: its epochs, the fitting of its scores, and its record."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hpner.decoding.pool import Pooling
from hpner.models.folders import reserved
from hpner.models.kinds.checkpoint import Checkpoint, save_packed
from hpner.networks.devices import choose_device
from hpner.networks.network import Network
from hpner.networks.neural import vector_cache
from hpner.networks.neural.backbone import Backbone
from hpner.networks.neural.encoder import BiLstmEncoder
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.neural.tuned import TunedBackbone
from hpner.networks.storage.card import EpochResult, Training
from hpner.networks.storage.packed import Packed, unpack_seen
from hpner.networks.storage.weights import TrainedNetworks
from hpner.system.errors import on_a_gpu
from hpner.text.passages import chunks
from hpner.text.seen import Seen
from hpner.text.tokens import token_counts
from hpner.training import feature_runs
from hpner.training.dev_scorer import DevScorer
from hpner.training.features.trainers import feature_trainer
from hpner.training.neural.trainer import Trainer, own_randomness
from hpner.training.neural_recipes import recipe_for
from hpner.training.options import CROSS_VALIDATED
from hpner.training.request import Watcher
from hpner.training.runs import Run
from hpner.training.scoring import fit_equal_strings_weight, fit_scoring

_READING_SHARE = 0.8  # of a run's time on a CPU, in which a backbone reads the corpus
_HELD_OUT = "The corpus has no dev split, so a tenth of its documents are held out as one"


def train_into(
    folder: Path,
    run: Run,
    watcher: Watcher,
    *,
    overwrite: bool = False,
    share_vectors: bool = False,
) -> Checkpoint:
    """Train and save a model, going on from where the same run stopped in this folder."""
    progress = folder / f".progress-{run.key[:12]}.safetensors"  # no other run has this name
    with reserved(folder, Checkpoint, overwrite=overwrite):
        trained = train_networks(run, watcher, progress)
        packed = trained.pack()
        save_packed(packed, folder, overwrite=overwrite, share_vectors=share_vectors)
        progress.unlink(missing_ok=True)
    return Checkpoint(packed.card, folder.absolute(), trained)


@on_a_gpu()
def train_networks(run: Run, watcher: Watcher, progress: Path | None = None) -> TrainedNetworks:
    """Train a model in memory. The last epoch is kept, since the learning rate ends at zero."""
    data = run.data
    device = choose_device(run.options.training_device)
    if data.is_dev_held_out:
        watcher.noted(_HELD_OUT)
    if run.options.has_features:
        network, record = _train_features(run, device, watcher)
    else:
        with own_randomness(device, run.options.seed):
            network, record = _train_neural(run, device, watcher, progress)
    seen_before = unpack_seen(run.start.seen) if isinstance(run.start, Packed) else None
    seen = Seen.union([Seen.of(data.train, data.dev), seen_before])
    return TrainedNetworks((network.eval(),), record, seen, data.splitter)


def _train_features(run: Run, device: torch.device, watcher: Watcher) -> tuple[Network, Training]:
    """Train a feature model. Saving an epoch takes as long as running one, so none is saved."""
    start = time.perf_counter()
    recipe = feature_runs.recipe_for(run.options)
    network, examples = feature_runs.set_up(run, run.data.train, device)
    dev = DevScorer(network, run.data.dev)
    watcher.started(device.type, (), recipe.epochs)
    _, note = feature_runs.features_for(run)
    if note:
        watcher.noted(note)
    if run.options.l2 == CROSS_VALIDATED:
        share = feature_runs.CROSS_VALIDATION_SHARE
        recipe = replace(recipe, l2=feature_runs.choose_l2(run, device, watcher.within(0, share)))
        watcher = watcher.within(share, 1)
    if run.options.resample:
        examples = examples.take(run.resampled())

    trainer = feature_trainer(network, examples, recipe)
    history = []
    for epoch in range(recipe.epochs):
        history.append(_measured(epoch, trainer.run_epoch(epoch), dev, start))
        watcher.finished_epoch(history[-1])
        watcher.advanced(len(history) / recipe.epochs)
    _fit_scores(network, run, dev)
    record = run.record(device.type, history)
    return network, replace(record, trainer=recipe.trainer, l2=recipe.l2, dropout=recipe.dropout)


def _train_neural(
    run: Run, device: torch.device, watcher: Watcher, progress: Path | None
) -> tuple[Network, Training]:
    network = run.initial_network().to(device)
    advance = _set_up_backbone(network, run, watcher)
    trainer = _neural_trainer(network, run)
    history = trainer.restore_progress(progress) if progress and progress.exists() else []
    watcher.started(device.type, tuple(history), run.options.epoch_count)
    start = time.perf_counter() - (history[-1].seconds if history else 0)
    dev = DevScorer(network, run.data.dev)
    for epoch in range(len(history), run.options.epoch_count):
        history.append(_measured(epoch, trainer.run_epoch(epoch, advance), dev, start))
        if progress:
            trainer.save_progress(progress, history)
        watcher.finished_epoch(history[-1])
    if network.tuned and isinstance(network.vectors, TunedBackbone):
        network.vectors = network.vectors.with_weights_of(network.tuned)
        network.tuned = None
        dev = DevScorer(network, run.data.dev)  # read by the weights as they are stored
    _fit_scores(network, run, dev)
    network.cache = None  # what it tags is not cached
    return network, run.record(device.type, history)


def _set_up_backbone(network: NeuralNetwork, run: Run, watcher: Watcher) -> Callable[[float], None]:
    """Ready the backbone, if there is one, and give what should hear the share of epochs done."""
    backbone, device = network.vectors, network.device
    if not isinstance(backbone, Backbone):
        return watcher.advanced
    if isinstance(backbone, TunedBackbone) and run.fine_tunes:
        network.tuned = backbone.trainable(device)
        return watcher.advanced
    parts = [*chunks(run.data.train), *chunks(run.data.dev)]
    vector_cache.check_room(backbone, parts, device)
    if missing := vector_cache.missing(backbone, parts):
        watcher.noted(f"{backbone.origin} reads the corpus once, and later runs reuse its vectors")
        vector_cache.fill(backbone, missing, device, watcher.within(0, _READING_SHARE).advanced)
        watcher = watcher.within(_READING_SHARE, 1)
    network.cache = vector_cache.cached
    if isinstance(network.encoder, BiLstmEncoder) and network.encoder.projection and not run.init:
        sample = next(vector_cache.cached(backbone, parts, device))
        network.encoder.projection.standardize_on(sample.float())
    return watcher.advanced


def _neural_trainer(network: NeuralNetwork, run: Run) -> Trainer:
    sentences, repeats = run.data.train, None
    if run.options.resample and run.has_backbone:  # one that is not drawn is still context
        repeats = np.bincount(run.resampled(), minlength=len(sentences))
    elif run.options.resample:
        # A sentence drawn twice is read once at twice the weight, which saves a third of the time.
        drawn, repeats = np.unique(run.resampled(), return_counts=True)
        sentences = [sentences[index] for index in drawn]
    recipe = recipe_for(run, network, int(token_counts(sentences).sum()))
    return Trainer(network, sentences, recipe, repeats, run.data.soft_labels)


def _measured(epoch: int, loss: Tensor, dev: DevScorer, start: float) -> EpochResult:
    f1 = dev.f1()
    seconds = round(time.perf_counter() - start, 2)
    return EpochResult(epoch + 1, seconds, round(float(loss), 6), f1 and round(f1, 6))


def _fit_scores(network: Network, run: Run, dev: DevScorer) -> None:
    """Choose on dev how the network's scores are read. A plain CRF's are probabilities already."""
    config = network.config
    if config.objective != "likelihood" or config.preset.has_costs:
        network.scoring = fit_scoring(config, dev.decoder(), dev.gold)
    if config.has_bounds:  # the papers' models stay as the papers have them
        fitted = fit_equal_strings_weight([dev.decoder()], run.data.dev, dev.gold, Pooling())
        weight = fitted.equal_strings_weight
        network.scoring = replace(network.scoring, equal_strings_weight=weight)
