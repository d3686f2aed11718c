"""The share of an epoch that is not the encoder: python -m benchmarks.overhead"""

import time

import torch

from benchmarks.common import conclude, corpus_path, machine
from benchmarks.stopwatch import timing_encoders
from hpner.corpus.splits import Corpus
from hpner.networks.config import NEURAL_MODELS
from hpner.training.neural.trainer import Recipe, Trainer
from hpner.training.options import Options
from hpner.training.runs import Run

MOST_SHARE = 0.1
_WARM_UP_SENTENCES = 50


def main() -> None:
    torch.set_num_threads(1)
    print(machine())
    corpus, targets = Corpus.open(corpus_path("conll2003")), {}
    recipe = Recipe(epochs=1, seed=0)  # so the pass has a whole run's share of drawn costs
    for model in NEURAL_MODELS:
        run = Run.prepare(corpus, Options(model))
        Trainer(run.initial_network(), run.data.train[:_WARM_UP_SENTENCES], recipe).run_epoch(0)
        trainer = Trainer(run.initial_network(), run.data.train, recipe)
        with timing_encoders() as encoder:
            start = time.perf_counter()
            trainer.run_epoch(0)
            seconds = time.perf_counter() - start
        share = 1 - encoder.seconds / seconds
        print(f"{model}: {seconds:.1f} s, of which {share:.1%} is not the encoder", flush=True)
        targets[f"{model}: {MOST_SHARE:.0%} or less"] = share <= MOST_SHARE
    conclude(targets)


if __name__ == "__main__":
    main()
