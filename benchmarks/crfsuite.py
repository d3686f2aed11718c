"""`feature-crf` beside CRFsuite, on the same features: python -m benchmarks.crfsuite

Both run on one thread, and seconds are the processor's. CRFsuite is handed the features that hpner
finds. Its training clock leaves out finding and loading them, and hpner's does not.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from statistics import median
from typing import Any, NamedTuple

import pycrfsuite
import torch

import hpner
from benchmarks.common import conclude, corpus_path, machine
from hpner.corpus.splits import Corpus
from hpner.networks.features.network import LinearNetwork
from hpner.text.schemes import Tag, iob2_tags, mentions_from_tags, parse_tag
from hpner.text.sentences import Sentence
from hpner.training import feature_runs
from hpner.training.dev_scorer import DevScorer
from hpner.training.features.trainers import feature_trainer
from hpner.training.options import Options, read_templates
from hpner.training.runs import Run

LEAST_SPEED_UP = 3
_CPU, _SEEDS, _TAGGING_REPEATS = torch.device("cpu"), range(5), 9
_OUR_PASSES, _OUR_DROPOUTS = (1, 2, 3, 5, 10, 20, 40), (0.3, 0.2, 0.1)
_ALL_TAGS = {"feature.possible_states": True, "feature.possible_transitions": True}
# An algorithm, its settings, and the numbers of passes to try.
_THEIR_GRID: list[tuple[str, dict[str, Any], tuple[int, ...]]] = [
    *(("lbfgs", {"c2": c2}, (50, 100)) for c2 in (0.01, 0.1)),
    *(("l2sgd", {"c2": c2}, (5, 10, 30)) for c2 in (0.01, 0.1)),
    *((name, {}, (5, 10, 20)) for name in ("ap", "pa")),
    ("l2sgd", {"c2": 0.1} | _ALL_TAGS, (5, 10, 30)),
    *((name, _ALL_TAGS, (5, 10, 20)) for name in ("ap", "pa")),
]


class Trained(NamedTuple):
    f1: float
    seconds: float
    name: str

    def __str__(self) -> str:
        return f"{self.name}: dev F1 {100 * self.f1:.2f} in {self.seconds:.2f} s"


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def items(network: LinearNetwork, sentences: Sequence[Sentence]) -> list[Any]:
    text = network.index(sentences)
    rows = [[str(row) for row in own if row] for own in text.rows.tolist()]
    return [pycrfsuite.ItemSequence(rows[a:b]) for a, b in pairwise(text.packing.offsets.tolist())]


def their_runs(run: Run, network: LinearNetwork, path: str) -> Iterator[tuple[Trained, Any]]:
    trainer, dev = pycrfsuite.Trainer(verbose=False), items(network, run.data.dev)
    for sequence, sentence in zip(items(network, run.data.train), run.data.train, strict=True):
        trainer.append(sequence, iob2_tags(sentence))
    for algorithm, settings, ladder in _THEIR_GRID:
        for passes in ladder:
            trainer.select(algorithm)
            trainer.set_params(settings | {"max_iterations": passes})
            seconds, tagger = timed(lambda: trainer.train(path)), pycrfsuite.Tagger()
            tagger.open(path)
            tags = ([parse_tag(tag) or Tag("O", "") for tag in tagger.tag(each)] for each in dev)
            tagged = [
                replace(sentence, mentions=mentions_from_tags(own))
                for sentence, own in zip(run.data.dev, tags, strict=True)
            ]
            f1 = hpner.score(run.data.dev, tagged)["overall"]["f1"]
            yield Trained(f1, seconds, f"CRFsuite {algorithm} {settings}, {passes} passes"), tagger


def our_run(run: Run) -> tuple[Trained, LinearNetwork]:
    start, recipe = time.process_time(), feature_runs.recipe_for(run.options)
    network, examples = feature_runs.set_up(run, run.data.train, _CPU)
    trainer = feature_trainer(network, examples, recipe)
    for epoch in range(recipe.epochs):
        trainer.run_epoch(epoch)
    seconds, name = (
        time.process_time() - start,
        f"hpner sgd, dropout {recipe.dropout}, {recipe.epochs} passes",
    )
    return Trained(DevScorer(network, run.data.dev).f1() or 0, seconds, name), network


def first_to_reach(run: Run, f1: float) -> Trained | None:
    """With the fewest passes at which the median seed does. Both sides choose settings on dev."""
    for passes, dropout in product(_OUR_PASSES, _OUR_DROPOUTS):
        options = (replace(run.options, epochs=passes, dropout=dropout, seed=s) for s in _SEEDS)
        f1s, times, names = zip(
            *(our_run(replace(run, options=o))[0] for o in options), strict=True
        )
        print(typical := Trained(median(f1s), median(times), names[0]), flush=True)
        if typical.f1 >= f1:
            return typical
    return None


def tagging_speed_ups(network: LinearNetwork, tagger: Any, dev: list[Sentence]) -> dict[str, float]:
    """hpner also scores each mention, and CRFsuite does not."""
    text, ready = network.index(dev), items(network, dev)
    contests = {
        "from words": (
            lambda: network.decoder(network.index(dev)).mentions(),
            lambda: [tagger.tag(each) for each in items(network, dev)],
        ),
        "from features": (
            lambda: network.decoder(text).mentions(),
            lambda: [tagger.tag(each) for each in ready],
        ),
    }
    speed_ups = {}
    for name, sides in contests.items():
        times = [[timed(side) for side in sides] for _ in range(_TAGGING_REPEATS)]
        ours, theirs = (len(text.rows) / median(own) for own in zip(*times, strict=True))
        print(f"tagging {name}: hpner {ours:,.0f} tokens a second, CRFsuite {theirs:,.0f}")
        speed_ups[name] = ours / theirs
    return speed_ups


def compare(name: str, templates: str) -> dict[str, bool]:
    options = Options("feature-crf", templates=read_templates(templates))
    run = Run.prepare(Corpus.open(corpus_path(name)), options)
    network, theirs = our_run(run)[1], list[Trained]()  # which also loads the kernels
    with tempfile.TemporaryDirectory() as folder:
        for trained, tagger in their_runs(run, network, f"{folder}/model"):
            print(trained, flush=True)
            if not theirs:  # the smallest kind of model, and so the fastest
                tagging = tagging_speed_ups(network, tagger, run.data.dev)
            theirs.append(trained)
    best = max(theirs, key=lambda trained: (trained.f1, -trained.seconds))
    ours = first_to_reach(run, best.f1)
    speed_up = best.seconds / ours.seconds if ours else 0
    print(f"{name}: {best}; {ours or 'hpner falls short'}; {speed_up:.1f} times", flush=True)
    return {
        f"{name}: {LEAST_SPEED_UP} times sooner": speed_up >= LEAST_SPEED_UP,
        f"{name}: tags as fast": min(tagging.values()) >= 1,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--templates", default="conll2002")
    templates = parser.parse_args().templates
    torch.set_num_threads(1)
    print(machine())
    conclude(compare("conll2002-nl", templates) | compare("conll2002-es", templates))


if __name__ == "__main__":
    main()
