"""The paper's Figure 2, and what pieces change in it. F1 is in percent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.evaluation.measures.intervals import over_seeds
from hpner.networks.config import DEFAULT_EPOCHS
from hpner.networks.devices import choose_device, hardware
from hpner.papers.results import CURVES_NAME, Curves, Row, write_results
from hpner.papers.structure_regularization import trials
from hpner.papers.structure_regularization.trials import Batch
from hpner.system.errors import InputError
from hpner.system.files import check_writable
from hpner.system.workers import Workers
from hpner.text.sentences import Sentence
from hpner.training import feature_runs
from hpner.training.feature_trainers import FeatureRecipe
from hpner.training.options import LBFGS_EPOCHS, Options, read_templates
from hpner.training.runs import Data, Run
from hpner.training.sweep import MOST_RUNS, Listener

PIECE_LENGTHS = (2.5, 5.5, 10.5)
NEARLY = 0.5  # points of F1
_ONLINE, _EDGES = ("sgd", "averaged", "plain"), (True, False)
_BIOMEDICAL_TYPES = {"DNA", "RNA", "cell_line", "cell_type", "protein"}
_PAPERS_L2 = {"conll2002": 0.05, "biomedical": 0.005}


def reproduce_curves(
    corpus: Corpus, options: Options, seeds: int, out: Path, workers: Workers, listener: Listener
) -> Curves:
    """Dev chooses each method's piece length, with a seed that the reported runs do not use."""
    if not 2 <= seeds <= MOST_RUNS:
        raise InputError(f"an interval takes from 2 to {MOST_RUNS:,} seeds, not {seeds:,}")
    check_writable(out)
    data = Data.of(corpus)
    test = _light(data.test_of(corpus))
    data = Data(data.corpus, _light(data.train), _light(data.dev))
    papers_set = "biomedical" if set(data.types) == _BIOMEDICAL_TYPES else "conll2002"
    templates, l2 = options.templates or read_templates(papers_set), _PAPERS_L2[papers_set]
    largest = replace(options, templates=templates, trainer="lbfgs")  # so its size is checked
    runs = {rich: Run(data, replace(largest, rich_edges=rich), None) for rich in _EDGES}
    reported, passes = range(options.seed, options.seed + seeds), options.passes

    def recipe(trainer: str, seed: int, piece_length: float | None = None) -> FeatureRecipe:
        epochs = passes * LBFGS_EPOCHS // DEFAULT_EPOCHS if trainer == "lbfgs" else passes
        return FeatureRecipe(trainer, epochs, seed, l2, 0.0, piece_length)

    tries = [recipe(t, reported.stop, length) for t, length in product(_ONLINE, PIECE_LENGTHS)]
    first = [Batch(run, tries) for run in runs.values()]
    total = len(runs) * (2 + seeds)
    screening = trials.carry_out(first, out / "trials", workers, lambda n, _: listener(n, total))

    batches = [Batch(run, [recipe("lbfgs", 0)], test) for run in runs.values()]
    for (rich, run), seed in product(runs.items(), reported):
        best = {t: max(_of(screening, t, rich), key=lambda row: row["dev_f1"]) for t in _ONLINE}
        pairs = [recipe(t, seed, n) for t in _ONLINE for n in (None, best[t]["piece_length"])]
        batches.append(Batch(run, pairs, test))
    rows = trials.carry_out(
        batches, out / "trials", workers, lambda n, _: listener(len(first) + n, total)
    )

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
    results = Curves(setup, tried, list(_curves(rows)), list(_effects(rows)))
    write_results(out / CURVES_NAME, results)
    return results


def _light(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each batch carries the corpus to its worker, and needs no offsets."""
    return [replace(sentence, source=None) for sentence in sentences]


def _of(rows: Sequence[Row], trainer: str, rich_edges: bool) -> list[Row]:
    return [row for row in rows if (row["trainer"], row["rich_edges"]) == (trainer, rich_edges)]


def _method(row: Row) -> Row:
    return {key: row[key] for key in ("trainer", "rich_edges", "piece_length")}


def _curves(rows: Sequence[Row]) -> Iterator[Row]:
    for method in {tuple(_method(row).values()): _method(row) for row in rows}.values():
        own = [row for row in rows if _method(row) == method]
        means = {
            key: np.mean([row[key] for row in own], axis=0).round(digits).tolist()
            for key, digits in (("dev_f1", 2), ("f1", 2), ("seconds", 3))
        }
        yield method | means | {"f1_by_seed": [round(row["f1"][-1], 2) for row in own]}


def _effects(rows: Sequence[Row]) -> Iterator[Row]:
    """Pieces against whole sentences, paired by seed. Each effect is [mean, low, high]."""
    for rich_edges, trainer in product(_EDGES, _ONLINE):
        own = _of(rows, trainer, rich_edges)
        pairs = list(zip(own[::2], own[1::2], strict=True))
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
        yield _method(own[1]) | {key: effect.tolist() for key, effect in effects.items()}


def _time_to_f1(whole: Row, cut: Row) -> float:
    """The ratio of their seconds to come nearly to the lower of their last F1s."""
    goal = min(whole["f1"][-1], cut["f1"][-1]) - NEARLY
    before, after = (row["seconds"][np.argmax(np.array(row["f1"]) >= goal)] for row in (whole, cut))
    return float(after / before)
