"""An epoch, a step of fine-tuning and a bootstrap on a GPU: python -m benchmarks.gpu_times"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import torch

import hpner
from benchmarks.common import corpus_path, machine, measured
from hpner.corpus.splits import Corpus
from hpner.networks.config import DEFAULT_EPOCHS, DEFAULT_MEMBERS, NEURAL_MODELS
from hpner.networks.devices import choose_device
from hpner.system import locations
from hpner.system.extras import import_transformers
from hpner.text.tokens import token_counts
from hpner.training.options import Options
from hpner.training.request import Request, Watcher
from hpner.training.train import train

_STEPS = 40
_WARM_UP_STEPS = 10


class _Timed(Exception):
    """Enough steps are timed, so the training can stop."""


def save_backbone(folder: str, words: Iterable[str]) -> None:
    """Save a transformer of base size with random weights, so that nothing is downloaded."""
    transformers = import_transformers()
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    config = transformers.BertConfig(vocab_size=len(pieces))
    transformers.BertModel(config).save_pretrained(folder)


def fine_tuning_step(corpus: Path, device: torch.device) -> float:
    """Give the median seconds of a step that trains a backbone."""
    ends = []

    def after_a_step(_share: float) -> None:
        if device.type == "cuda":
            torch.cuda.synchronize()
        ends.append(time.perf_counter())
        if len(ends) == _STEPS:
            raise _Timed

    with tempfile.TemporaryDirectory() as folder, suppress(_Timed):
        opened = Corpus.open(corpus)
        save_backbone(folder, (word for each in opened.split("train") for word in each.tokens))
        options = Options("semi-crf", device=device.type, backbone=folder, fine_tune=True)
        train(Request("model", opened, options), Watcher(advanced=after_a_step))
    return statistics.median(end - start for start, end in pairwise(ends[_WARM_UP_STEPS - 1 :]))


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
    student = hpner.train(corpus, init="distilled", epochs=2, device=given.device)
    first, second = student.model.history
    print(f"distilled: {second.seconds - first.seconds:.1f} s an epoch", flush=True)
    text, start = Corpus.open(corpus).split("train"), time.perf_counter()
    student.tag(text)
    speed = token_counts(text).sum() / (time.perf_counter() - start)
    print(f"distilled tags {speed:,.0f} tokens a second", flush=True)
    if find_spec("transformers"):
        seconds = fine_tuning_step(corpus, choose_device(given.device))
        print(f"fine-tuning a base-size transformer: {1000 * seconds:.0f} ms a step", flush=True)
    with tempfile.TemporaryDirectory() as out:
        options = [f"--{name}={value}" for name, value in vars(given).items()]
        sweep = ["sweep", str(corpus), "--model=crf", "--bootstrap", f"--out={out}", *options]
        seconds = measured("-m", "hpner", *sweep).seconds
    print(f"a bootstrap of {given.members} members, {given.epochs} epochs each: {seconds:.0f} s")


if __name__ == "__main__":
    main()
