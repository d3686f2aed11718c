"""The paper's Figure 2, and what pieces change in it. F1 is in percent."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import torch

from hpner.corpus.splits import Corpus
from hpner.evaluation.measures.intervals import over_seeds
from hpner.networks.config import DEFAULT_EPOCHS
from hpner.networks.devices import choose_device, hardware
from hpner.papers.storage.results import (
    TRIALS_FOLDER,
    Curves,
    Row,
    Trials,
    read_results,
    write_results,
)
from hpner.system.errors import InputError
from hpner.system.files import claimed, json_digest
from hpner.system.workers import Workers
from hpner.text.sentences import Sentence, fingerprint
from hpner.training import feature_runs
from hpner.training.dev_scorer import DevScorer
from hpner.training.features.trainers import FeatureRecipe, feature_trainer
from hpner.training.options import LBFGS_EPOCHS, Options, Scale, read_templates
from hpner.training.request import Listener
from hpner.training.runs import Data, Run
from hpner.training.sweep import MOST_RUNS

PIECE_LENGTHS = (2.5, 5.5, 10.5)
NEARLY = 0.5  # points of F1
_ONLINE = ("sgd", "averaged", "plain")
_EDGES = (True, False)  # rich, and plain
_BIOMEDICAL_TYPES = {"DNA", "RNA", "cell_line", "cell_type", "protein"}
_PAPERS_L2 = {"conll2002": 0.05, "biomedical": 0.005}
_CLOCK_TICK = 0.001  # a coarse clock may not move in a small corpus's epoch


@dataclass(frozen=True, eq=False)
class _Batch:
    """Recipes that train on one run's data and features. With no `test`, only dev is scored."""

    run: Run
    recipes: Sequence[FeatureRecipe]
    test: Sequence[Sentence] = ()

    @property
    def key(self) -> str:
        test = fingerprint(self.test), [(s.pos, s.chunk) for s in self.test]
        return json_digest([self.run.key, [*map(astuple, self.recipes)], test])


def reproduce(
    corpus: Corpus, options: Options, scale: Scale, out: Path, workers: Workers, listener: Listener
) -> Curves:
    """Run the experiments. Dev chooses each piece length, at a seed that is not reported."""
    seeds = scale.seeds
    if not 2 <= seeds <= MOST_RUNS:
        raise InputError(f"an interval takes from 2 to {MOST_RUNS:,} seeds, not {seeds:,}")
    data = Data.of(corpus)
    test = _without_source(data.test_of(corpus))
    data = Data(data.corpus, _without_source(data.train), _without_source(data.dev))
    papers_set = "biomedical" if set(data.types) == _BIOMEDICAL_TYPES else "conll2002"
    templates = options.templates or read_templates(papers_set)
    l2 = _PAPERS_L2[papers_set]
    largest = replace(options, templates=templates, trainer="lbfgs")  # so its size is checked
    runs = {rich: Run(data, replace(largest, rich_edges=rich), None) for rich in _EDGES}
    reported = range(options.seed, options.seed + seeds)
    total = len(runs) * (2 + seeds)

    def recipe(trainer: str, seed: int, piece_length: float | None = None) -> FeatureRecipe:
        usual = LBFGS_EPOCHS if trainer == "lbfgs" else DEFAULT_EPOCHS
        epochs = options.epoch_count * usual // DEFAULT_EPOCHS
        return FeatureRecipe(trainer, epochs, seed, l2, 0.0, piece_length)

    def carry_out(batches: Sequence[_Batch], done_by_end: int) -> list[Row]:
        """Give a row for each recipe. A batch is saved as it ends, and never repeated."""
        paths = {out / TRIALS_FOLDER / f"{batch.key[:16]}.json": batch for batch in batches}
        tasks = {path: partial(_train, batch) for path, batch in paths.items() if not path.exists()}
        with claimed(out / TRIALS_FOLDER):
            workers.complete(tasks, write_results, lambda left: listener(done_by_end - left, total))
        return [row for path in paths for row in read_results(path, Trials).runs]

    tries = [recipe(t, reported.stop, length) for t, length in product(_ONLINE, PIECE_LENGTHS)]
    screening = carry_out([_Batch(run, tries) for run in runs.values()], len(runs))
    batches = [_Batch(run, [recipe("lbfgs", 0)], test) for run in runs.values()]
    for (rich, run), seed in product(runs.items(), reported):
        pairs = []
        for trainer in _ONLINE:
            best = max(_of(screening, trainer, rich), key=lambda row: row["dev_f1"])
            pairs += [recipe(trainer, seed), recipe(trainer, seed, best["piece_length"])]
        batches.append(_Batch(run, pairs, test))
    rows = carry_out(batches, total)

    device = choose_device("cpu" if options.training_device == "cpu" else "auto")
    setup = {
        "corpus": corpus.name,
        "templates": "your own" if options.templates else papers_set,
        "note": feature_runs.features_for(runs[True])[1],
        "holds_dev_out": corpus.holds_dev_out,
        "features": rows[0]["features"],
        "l2": l2,
        "seeds": seeds,
        "hardware": hardware(device),
    }
    tried = [_method(row) | {"dev_f1": round(row["dev_f1"], 2)} for row in screening]
    return Curves(setup, tried, list(_curves(rows)), list(_effects(rows)))


def _train(batch: _Batch) -> Trials:
    """Train a batch. Its seconds are the processor's, so that a busy machine adds little."""
    torch.set_num_threads(1)
    run = batch.run
    device = choose_device(run.options.training_device)
    # The paper keeps every feature, and no model is saved here.
    network, examples = feature_runs.set_up(run, run.data.train, device, keeps_all=True)
    dev = DevScorer(network, run.data.dev)
    test = DevScorer(network, batch.test) if batch.test else None
    # Off the clock, this loads or compiles the kernels.
    feature_trainer(network, examples, FeatureRecipe("plain", 1)).run_epoch(0)
    rows = []
    for recipe in batch.recipes:
        network.weights.data.zero_()
        trainer = feature_trainer(network, examples, recipe)
        seconds, f1s = [0.0], []
        for epoch in range(recipe.epochs):
            start = time.process_time()
            float(trainer.run_epoch(epoch))  # reading the loss waits for a GPU
            seconds.append(seconds[-1] + max(time.process_time() - start, _CLOCK_TICK))
            if test:
                f1s.append(100 * (test.f1() or 0))
        method = {"trainer": recipe.trainer, "rich_edges": network.features.rich_edges}
        method |= {"piece_length": recipe.piece_length, "seed": recipe.seed}
        figures = {"dev_f1": 100 * (dev.f1() or 0), "f1": f1s, "seconds": seconds[1:]}
        rows.append(method | figures | {"features": len(network.table.keys) - 1})
    return Trials(rows)


def _without_source(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Drop the offsets, which no batch needs, since each carries the corpus to its worker."""
    return [replace(sentence, source=None) for sentence in sentences]


def _of(rows: Sequence[Row], trainer: str, rich_edges: bool) -> list[Row]:
    return [row for row in rows if (row["trainer"], row["rich_edges"]) == (trainer, rich_edges)]


def _method(row: Row) -> Row:
    return {key: row[key] for key in ("trainer", "rich_edges", "piece_length")}


def _curves(rows: Sequence[Row]) -> Iterator[Row]:
    methods = {tuple(_method(row).values()): _method(row) for row in rows}  # each once
    for method in methods.values():
        seeds = [row for row in rows if _method(row) == method]
        means = {
            key: np.mean([row[key] for row in seeds], axis=0).round(digits).tolist()
            for key, digits in (("dev_f1", 2), ("f1", 2), ("seconds", 3))
        }
        yield method | means | {"f1_by_seed": [round(row["f1"][-1], 2) for row in seeds]}


def _effects(rows: Sequence[Row]) -> Iterator[Row]:
    """Compare pieces with whole sentences, paired by seed. Each effect is [mean, low, high]."""
    for rich_edges, trainer in product(_EDGES, _ONLINE):
        runs = _of(rows, trainer, rich_edges)
        pairs = list(zip(runs[::2], runs[1::2], strict=True))
        gains = {
            "dev_gain": [cut["dev_f1"] - whole["dev_f1"] for whole, cut in pairs],
            "gain": [cut["f1"][-1] - whole["f1"][-1] for whole, cut in pairs],
        }
        ratios = {
            "pass_time": [cut["seconds"][-1] / whole["seconds"][-1] for whole, cut in pairs],
            "time_to_f1": [_time_to_f1(whole, cut) for whole, cut in pairs],
        }
        effects = {key: np.round(over_seeds(values), 2) for key, values in gains.items()}
        effects |= {k: np.exp(over_seeds(np.log(v).tolist())).round(2) for k, v in ratios.items()}
        yield _method(runs[1]) | {key: effect.tolist() for key, effect in effects.items()}


def _time_to_f1(whole: Row, cut: Row) -> float:
    """Give the ratio of their seconds to come nearly to the lower of their last F1s."""
    goal = min(whole["f1"][-1], cut["f1"][-1]) - NEARLY

    def seconds(row: Row) -> float:
        return float(row["seconds"][np.argmax(np.array(row["f1"]) >= goal)])

    return seconds(cut) / seconds(whole)
