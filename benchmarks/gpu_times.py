"""A CoNLL-2003 epoch and a bootstrap on a GPU: python -m benchmarks.gpu_times [--members N]"""

import argparse
import tempfile

import hpner
from benchmarks.common import corpus_path, machine, measured
from hpner.networks.config import DEFAULT_EPOCHS, DEFAULT_MEMBERS, NEURAL_MODELS
from hpner.system import locations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--members", type=int, default=8, help=f"the paper has {DEFAULT_MEMBERS}")
    parser.add_argument("--epochs", type=int, default=3, help=f"a whole run has {DEFAULT_EPOCHS}")
    given = parser.parse_args()
    corpus = corpus_path("conll2003") if locations.corpora_folder() else locations.SAMPLE_CORPUS
    print(machine(), f"on {corpus.name}")
    for model in NEURAL_MODELS:
        tagger = hpner.train(corpus, model, epochs=2, device=given.device)
        first, second = tagger.model.history  # the first compiles the kernels
        print(f"{model}: {second.seconds - first.seconds:.1f} s an epoch", flush=True)
    with tempfile.TemporaryDirectory() as out:
        options = [f"--{name}={value}" for name, value in vars(given).items()]
        sweep = ["sweep", str(corpus), "--model=crf", "--bootstrap", f"--out={out}", *options]
        seconds = measured("-m", "hpner", *sweep).seconds
    print(f"a bootstrap of {given.members} members, {given.epochs} epochs each: {seconds:.0f} s")


if __name__ == "__main__":
    main()
