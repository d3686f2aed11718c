"""Structure regularization for `crf` on Dutch: python -m benchmarks.neural_pieces FOLDER

The checkpoints stay in FOLDER, and a run that is there is not repeated.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch

import hpner
from benchmarks.common import corpus_path, machine
from hpner.corpus.splits import Corpus
from hpner.evaluation.measures.intervals import over_seeds
from hpner.networks.storage.card import CARD_NAME, read_card
from hpner.training.neural.trainer import Recipe, Trainer
from hpner.training.options import Options
from hpner.training.runs import Run

SEEDS, PIECE_LENGTHS = 4, (5.5, 2.5)


def figures(folder: Path, piece_length: float | None, seed: int) -> list[float]:
    """Dev F1, test F1, and the processor's seconds for one more first pass."""
    corpus, out = corpus_path("conll2002-nl"), folder / f"crf-{piece_length or 'whole'}-seed{seed}"
    if not (out / CARD_NAME).exists():
        hpner.train(corpus, "crf", out=out, seed=seed, device="cpu", piece_length=piece_length)
    tagger, test = hpner.load(out, "cpu"), Corpus.open(corpus).test()
    f1s = (
        read_card(out).training.history[-1].dev_f1,
        hpner.score(test, tagger.tag(test))["overall"]["f1"],
    )
    run = Run.prepare(Corpus.open(corpus), Options("crf"))
    trainer = Trainer(run.initial_network(), run.data.train, Recipe(1, seed, piece_length))
    start = time.process_time()
    trainer.run_epoch(0)
    return [*(100 * (f1 or 0) for f1 in f1s), time.process_time() - start]


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    print(machine())
    lengths = (None, *PIECE_LENGTHS)
    runs = np.array([[figures(folder, n, seed) for n in lengths] for seed in range(SEEDS)])
    for index, length in enumerate(lengths):
        for column, name in enumerate(("dev F1", "test F1", "seconds a pass")):
            cut, whole = runs[:, index, column], runs[:, 0, column]
            change = "{:+.2f} ({:+.2f} to {:+.2f})".format(*over_seeds((cut - whole).tolist()))
            print(f"{length or 'whole'}: {name} {cut.mean():.2f}", change if length else "")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
