"""One epoch of `crf` on CoNLL-2003, against a conventional loop: python -m benchmarks.epoch"""

import tempfile
import time
from collections.abc import Callable
from typing import SupportsFloat

import torch

from benchmarks.common import MOST_BYTES, conclude, corpus_path, machine, measured_training
from benchmarks.conventional import ConventionalTrainer
from hpner.corpus.splits import Corpus
from hpner.training.neural.trainer import Recipe, Trainer
from hpner.training.options import Options
from hpner.training.runs import Run

LEAST_SPEED_UP = 4
_WARM_UP_SENTENCES = 200


def timed(name: str, run_epoch: Callable[[], SupportsFloat]) -> float:
    start = time.perf_counter()
    loss = float(run_epoch())
    seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.1f} s, mean loss of a token {loss:.3f}", flush=True)
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        options = ["--model", "semi-ssvm", "--epochs", "2", "--out", out]
        _, peak = measured_training(corpus_path("conll2003"), *options)
    print(f"peak memory of hpner train: {peak / 10**9:.2f} GB")
    torch.manual_seed(0)
    run, recipe = (
        Run.prepare(Corpus.open(corpus_path("conll2003")), Options("crf")),
        Recipe(epochs=20, seed=0),
    )
    train, spare, network = run.data.train, run.initial_network(), run.initial_network()
    Trainer(spare, train[:_WARM_UP_SENTENCES], recipe).run_epoch(0)
    ConventionalTrainer(spare, train[:_WARM_UP_SENTENCES]).run_epoch()

    print(machine())
    trainer, conventional = Trainer(network, train, recipe), ConventionalTrainer(spare, train)
    ours = timed("hpner", lambda: trainer.run_epoch(0))
    speed_up = timed("conventional", conventional.run_epoch) / ours
    print(f"speed-up: {speed_up:.1f}")
    conclude(
        {
            f"{LEAST_SPEED_UP} times as fast": speed_up >= LEAST_SPEED_UP,
            "under 2 GB": peak < MOST_BYTES,
        }
    )


if __name__ == "__main__":
    main()
