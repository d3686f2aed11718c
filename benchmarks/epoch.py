"""One epoch of `crf` on CoNLL-2003, against a conventional loop: python -m benchmarks.epoch"""

import time
from collections.abc import Callable
from typing import SupportsFloat

import torch

from benchmarks.common import conclude, conll_2003, machine
from benchmarks.conventional import ConventionalTrainer
from hpner.corpus.folders import Corpus
from hpner.training.loop import Recipe, Trainer
from hpner.workflows.train import Options, initial_network

LEAST_SPEED_UP = 4
_WARM_UP_SENTENCES = 200


def timed(name: str, run_pass: Callable[[], SupportsFloat]) -> float:
    start = time.perf_counter()
    loss = float(run_pass())
    seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.1f} s, mean loss of a token {loss:.3f}", flush=True)
    return seconds


def main() -> None:
    torch.manual_seed(0)
    train, recipe = Corpus.open(conll_2003()).split("train"), Recipe(epochs=20, seed=0)
    spare, network = (initial_network(train, Options("crf")) for _ in range(2))
    Trainer(spare, train[:_WARM_UP_SENTENCES], recipe).run_pass(0)
    ConventionalTrainer(spare, train[:_WARM_UP_SENTENCES]).run_pass()

    print(machine())
    trainer, conventional = Trainer(network, train, recipe), ConventionalTrainer(spare, train)
    ours = timed("hpner", lambda: trainer.run_pass(0))
    speed_up = timed("conventional", conventional.run_pass) / ours
    print(f"speed-up: {speed_up:.1f}")
    conclude({f"{LEAST_SPEED_UP} times as fast": speed_up >= LEAST_SPEED_UP})


if __name__ == "__main__":
    main()
