"""Doing a training run."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from hpner.analysis.counts import count
from hpner.analysis.findings import judge
from hpner.corpus.table import MentionTable
from hpner.models.decoding import Decoder
from hpner.models.devices import choose_device
from hpner.models.network import Network
from hpner.store import checkpoints
from hpner.store.card import Pass, Training
from hpner.store.packed import Checkpoint
from hpner.store.progress import Progress, load_progress, progress_path, save_progress
from hpner.training.loop import FINE_TUNING_RATE, Recipe, Trainer
from hpner.training.scoring import fit_scoring
from hpner.workflows.runs import Run

# torch has one random generator in a process, so two runs in it would disturb each other.
_ONE_RUN_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Watcher:
    """Hears the device and the passes already done, then the share done, and each new pass."""

    started: Callable[[str, tuple[Pass, ...]], object] = lambda *_: None
    advanced: Callable[[float], None] = lambda _: None
    finished_pass: Callable[[Pass], object] = lambda _: None


def train_into(
    folder: Path, run: Run, watcher: Watcher | None = None, *, overwrite: bool = False
) -> Checkpoint:
    """Goes on from where the same run stopped in this folder, if it did."""
    checkpoints.prepare_destination(folder, overwrite=overwrite)
    progress = progress_path(folder, run.key)
    checkpoint = train(run, watcher, progress)
    checkpoints.save(checkpoint, folder, overwrite=overwrite)
    for path in folder.glob(f"*{progress.name}*"):  # with what a kill left half written
        path.unlink()
    return checkpoint


def train(run: Run, watcher: Watcher | None = None, progress: Path | None = None) -> Checkpoint:
    """The last pass is kept, since the learning rate ends at zero."""
    data, seed, device = run.data, run.options.seed, choose_device(run.options.device)
    gpus = [device] if device.type == "cuda" else []
    with _ONE_RUN_AT_A_TIME, torch.random.fork_rng(devices=gpus):
        torch.manual_seed(seed)
        network = run.initial_network().to(device)
        history = _run_passes(network, run, watcher or Watcher(), progress)
    if network.config.objective == "margin":
        decoder = Decoder(network, network.index(data.dev))
        network.scoring = fit_scoring(network.config, decoder, MentionTable.of(data.dev))
    facts = (data.corpus, data.fingerprints[0], run.key, seed, device.type, run.init, history)
    return Checkpoint((network.eval(),), Training(*facts))


def _run_passes(
    network: Network, run: Run, watcher: Watcher, path: Path | None
) -> tuple[Pass, ...]:
    trainer, history = _trainer(network, run), tuple[Pass, ...]()
    if saved := path and load_progress(path):
        trainer.restore(saved.tensors, saved.generator)
        history = saved.history
    watcher.started(network.device.type, history)
    start = time.perf_counter() - (history[-1].seconds if history else 0)
    dev_text, dev_gold = network.index(run.data.dev), MentionTable.of(run.data.dev)
    for epoch in range(len(history), run.options.epochs):
        loss = float(trainer.run_pass(epoch, watcher.advanced))
        f1 = count(judge(dev_gold, Decoder(network, dev_text).mentions(scored=()))).f1
        seconds = round(time.perf_counter() - start, 1)
        history += (Pass(epoch + 1, seconds, round(loss, 6), f1 and round(f1, 6)),)
        if path:
            save_progress(path, Progress(history, *trainer.state()))
        watcher.finished_pass(history[-1])
    return history


def _trainer(network: Network, run: Run) -> Trainer:
    options, sentences = run.options, run.data.train
    recipe = Recipe(options.epochs, options.seed)
    if run.init and options.costs:
        recipe = Recipe(options.epochs, options.seed, FINE_TUNING_RATE)
    if not options.resample:
        return Trainer(network, sentences, recipe)
    # A sentence drawn twice is read once at twice the weight, which saves a third of the time.
    draws = np.random.default_rng([options.seed, 1]).integers(len(sentences), size=len(sentences))
    drawn, weights = np.unique(draws, return_counts=True)
    return Trainer(network, [sentences[index] for index in drawn], recipe, weights)
