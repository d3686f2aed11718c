"""Training runs that are kept only as curves. Those of one batch share their features."""

import json
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

import torch

from hpner.networks.devices import choose_device
from hpner.papers.results import Row, Trials, read_results, write_results
from hpner.system.files import claimed, digest
from hpner.system.workers import Workers
from hpner.text.sentences import Sentence, fingerprint
from hpner.training import feature_runs
from hpner.training.dev_scorer import DevScorer
from hpner.training.feature_trainers import FeatureRecipe, feature_trainer
from hpner.training.runs import Run
from hpner.training.sweep import Listener

_CLOCK_TICK = 0.001  # a coarse clock may not move in a small corpus's pass


@dataclass(frozen=True, eq=False)
class Batch:
    """`run` gives the data and the features. With no `test`, only dev is scored."""

    run: Run
    recipes: Sequence[FeatureRecipe]
    test: Sequence[Sentence] = ()

    @property
    def key(self) -> str:
        test = fingerprint(self.test), [(s.pos, s.chunk) for s in self.test]
        return digest(json.dumps([self.run.key, [*map(astuple, self.recipes)], test]).encode())


def carry_out(
    batches: Sequence[Batch], folder: Path, workers: Workers, listener: Listener
) -> list[Row]:
    """A row for each run. A batch is saved as it ends, and never repeated."""
    paths = {folder / f"{batch.key[:16]}.json": batch for batch in batches}
    tasks = {path: partial(_work, batch) for path, batch in paths.items() if not path.exists()}
    with claimed(folder):
        workers.complete(tasks, write_results, lambda left: listener(len(paths) - left, len(paths)))
    return [row for path in paths for row in read_results(path, Trials).runs]


def _work(batch: Batch) -> Trials:
    """Seconds are the processor's in training, so that a busy machine adds little to them."""
    torch.set_num_threads(1)
    run, device, rows = batch.run, choose_device(batch.run.options.training_device), []
    # The paper keeps every feature, and no model is saved here.
    network, examples = feature_runs.set_up(run, run.data.train, device, keeps_all=True)
    dev = DevScorer(network, run.data.dev)
    test = DevScorer(network, batch.test) if batch.test else None
    # Off the clock, this loads or compiles the kernels.
    feature_trainer(network, examples, FeatureRecipe("plain", 1)).run_pass(0)
    for recipe in batch.recipes:
        network.weights.data.zero_()
        trainer, seconds, f1s = feature_trainer(network, examples, recipe), [0.0], []
        for epoch in range(recipe.epochs):
            start = time.process_time()
            float(trainer.run_pass(epoch))  # reading the loss waits for a GPU
            seconds.append(seconds[-1] + max(time.process_time() - start, _CLOCK_TICK))
            f1s += [100 * (test.f1() or 0)] if test else []
        method = {"trainer": recipe.trainer, "rich_edges": network.features.rich_edges}
        method |= {"piece_length": recipe.piece_length, "seed": recipe.seed}
        figures = {"dev_f1": 100 * (dev.f1() or 0), "f1": f1s, "seconds": seconds[1:]}
        rows.append(method | figures | {"features": len(network.table.keys) - 1})
    return Trials(rows)
