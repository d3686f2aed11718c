"""Doing a training run."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hpner.models.folders import reserved
from hpner.models.kinds.checkpoint import Checkpoint, save_packed
from hpner.networks.devices import choose_device
from hpner.networks.network import Network
from hpner.networks.neural.network import NeuralNetwork
from hpner.networks.storage.card import Pass, Training
from hpner.networks.storage.packed import Packed, unpack_seen
from hpner.networks.storage.weights import TrainedNetworks
from hpner.text.seen import Seen
from hpner.training import backbone_runs, feature_runs
from hpner.training.dev_scorer import DevScorer
from hpner.training.feature_trainers import FeatureRecipe, feature_trainer
from hpner.training.loop import FINE_TUNING_RATE, Recipe, Trainer
from hpner.training.options import CROSS_VALIDATED
from hpner.training.progress import Progress, load_progress, progress_path, save_progress
from hpner.training.runs import Run
from hpner.training.scoring import fit_equal_strings_weight, fit_scoring

# torch has one random generator in a process, so two runs in it would disturb each other.
_ONE_RUN_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Watcher:
    """Hears the device and the passes already done, then the share done, each pass and notes."""

    started: Callable[[str, tuple[Pass, ...]], object] = lambda *_: None
    advanced: Callable[[float], None] = lambda _: None
    finished_pass: Callable[[Pass], object] = lambda _: None
    noted: Callable[[str], object] = lambda _: None

    def within(self, start: float, stop: float) -> "Watcher":
        """For a part of the work, which takes the share done from `start` to `stop`."""
        return replace(self, advanced=lambda own: self.advanced(start + (stop - start) * own))


def train_into(
    folder: Path,
    run: Run,
    watcher: Watcher | None = None,
    *,
    overwrite: bool = False,
    share_vectors: bool = False,
) -> Checkpoint:
    """Goes on from where the same run stopped in this folder, if it did."""
    progress = progress_path(folder, run.key)
    with reserved(folder, Checkpoint, overwrite=overwrite):
        trained = train(run, watcher, progress)
        packed = trained.pack()
        save_packed(packed, folder, overwrite=overwrite, share_vectors=share_vectors)
        progress.unlink(missing_ok=True)
    return Checkpoint(packed.card, folder.absolute(), trained)


def train(
    run: Run, watcher: Watcher | None = None, progress: Path | None = None
) -> TrainedNetworks:
    """The last pass is kept, since the learning rate ends at zero."""
    data, options, device = run.data, run.options, choose_device(run.options.training_device)
    watcher = watcher or Watcher()
    if data.is_dev_held_out:
        watcher.noted(
            "The corpus has no dev split, so a tenth of its documents are held out as one"
        )
    if options.has_features:
        trained = _train_features(run, device, watcher)
    else:
        gpus = [device] if device.type == "cuda" else []
        with _ONE_RUN_AT_A_TIME, torch.random.fork_rng(devices=gpus):
            torch.manual_seed(options.seed)
            trained = _train_neural(run, device, watcher, progress)
    network, dev, history, recipe = trained
    config = network.config
    if config.objective != "likelihood" or config.preset.has_costs:
        network.scoring = fit_scoring(config, dev.decoder(), dev.gold)
    if config.has_bounds:  # the papers' models stay as the papers have them
        weight = fit_equal_strings_weight([dev.decoder()], data.dev, dev.gold)
        network.scoring = replace(network.scoring, equal_strings_weight=weight)
    if isinstance(network, NeuralNetwork):
        backbone_runs.finish(network)
    training = Training(
        corpus=data.corpus,
        fingerprint=data.fingerprints[0],
        key=run.key,
        seed=options.seed,
        device=device.type,
        init=run.init,
        history=history,
        piece_length=options.piece_length,
        trainer=recipe.trainer if recipe else None,
        l2=recipe.l2 if recipe else None,
    )
    earlier = unpack_seen(run.start.seen) if isinstance(run.start, Packed) else None
    seen = Seen.union([Seen.of(data.train, data.dev), earlier])
    return TrainedNetworks((network.eval(),), training, seen, data.splitter)


class _Trained(NamedTuple):
    network: Network
    dev: DevScorer
    history: tuple[Pass, ...]
    recipe: FeatureRecipe | None = None


def _train_features(run: Run, device: torch.device, watcher: Watcher) -> _Trained:
    """It takes about as long to save a pass as to run one, so no progress is saved."""
    start, recipe = time.perf_counter(), feature_runs.recipe_for(run.options)
    network, examples = feature_runs.set_up(run, run.data.train, device)
    dev, share_before = DevScorer(network, run.data.dev), 0.0
    watcher.started(device.type, ())
    if note := feature_runs.features_for(run)[1]:
        watcher.noted(note)
    if run.options.l2 == CROSS_VALIDATED:
        share_before = feature_runs.CROSS_VALIDATION_SHARE
        f1s = feature_runs.cross_validate(run, device, lambda s: watcher.advanced(s * share_before))
        recipe = replace(recipe, l2=max(f1s, key=f1s.__getitem__))
        tried = ", ".join(f"{100 * f1:.2f} at {l2:g}" for l2, f1 in f1s.items())
        watcher.noted(f"Cross-validation chose the L2 penalty {recipe.l2:g}, from F1 {tried}")
    if run.options.resample:
        examples = examples.take(_resampled(run))
    trainer, history = feature_trainer(network, examples, recipe), tuple[Pass, ...]()
    for epoch in range(recipe.epochs):
        history += (_measured(epoch, trainer.run_pass(epoch), dev, start),)
        watcher.finished_pass(history[-1])
        watcher.advanced(share_before + (1 - share_before) * len(history) / recipe.epochs)
    return _Trained(network, dev, history, recipe)


def _train_neural(run: Run, device: torch.device, watcher: Watcher, path: Path | None) -> _Trained:
    network = run.initial_network().to(device)
    advance = backbone_runs.set_up(network, run, watcher.advanced, watcher.noted)
    trainer, history = _neural_trainer(network, run), tuple[Pass, ...]()
    if saved := path and load_progress(path):
        trainer.restore(saved.tensors, saved.generator)
        history = saved.history
    watcher.started(device.type, history)
    start = time.perf_counter() - (history[-1].seconds if history else 0)
    dev = DevScorer(network, run.data.dev)
    for epoch in range(len(history), run.options.passes):
        history += (_measured(epoch, trainer.run_pass(epoch, advance), dev, start),)
        if path:
            save_progress(path, Progress(history, *trainer.state()))
        watcher.finished_pass(history[-1])
    return _Trained(network, dev, history)


def _measured(epoch: int, loss: Tensor, dev: DevScorer, start: float) -> Pass:
    f1 = dev.f1()
    seconds = round(time.perf_counter() - start, 2)
    return Pass(epoch + 1, seconds, round(float(loss), 6), f1 and round(f1, 6))


def _neural_trainer(network: NeuralNetwork, run: Run) -> Trainer:
    options, sentences = run.options, run.data.train
    recipe = Recipe(options.passes, options.seed, options.piece_length)
    if run.has_backbone or (run.init and options.costs):
        recipe = replace(recipe, learning_rate=FINE_TUNING_RATE)
    if not options.resample:
        return Trainer(network, sentences, recipe)
    if run.has_backbone:  # a sentence that is not drawn is still its neighbours' context
        weights = np.bincount(_resampled(run), minlength=len(sentences))
        return Trainer(network, sentences, recipe, weights)
    # A sentence drawn twice is read once at twice the weight, which saves a third of the time.
    drawn, weights = np.unique(_resampled(run), return_counts=True)
    return Trainer(network, [sentences[index] for index in drawn], recipe, weights)


def _resampled(run: Run) -> NDArray[np.int64]:
    size = len(run.data.train)
    return np.random.default_rng([run.options.seed, 1]).integers(size, size=size)
