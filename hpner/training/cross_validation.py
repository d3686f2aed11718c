"""What feature models make of labelled sentences that they did not train on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hpner.evaluation.evaluator import import_torch
from hpner.evaluation.mention_cache import cached_mentions
from hpner.system import cache
from hpner.system.errors import InputError
from hpner.text.digests import Text
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence, fingerprint, types_of
from hpner.training.options import Options
from hpner.training.request import Watcher

FOLDS = 5
_OPTIONS = Options("feature-crf", epochs=5, device="cpu")


class _Fold(NamedTuple):
    """Every fifth sentence, and not whole documents.

    A model then knows how the rest of a document labels a name, and doubts fewer right labels.
    """

    sentences: Sequence[Sentence]
    number: int

    @property
    def held_out(self) -> Sequence[Sentence]:
        return self.sentences[self.number :: FOLDS]

    @property
    def train(self) -> list[Sentence]:
        return [each for index, each in enumerate(self.sentences) if index % FOLDS != self.number]


def held_out_mentions(sentences: Sequence[Sentence], watcher: Watcher) -> MentionTable:
    """Give the gold's mentions and the predicted ones, scored by a model that never saw them.

    Each fold's result is kept on disk, so work that is stopped goes on from its last fold.
    """
    if len(sentences) < FOLDS or not types_of(sentences):
        raise InputError(f"Cross-validation needs {FOLDS} sentences or more, and some mentions.")
    key = Text(sentences).digest, fingerprint(sentences), FOLDS, _OPTIONS.epochs
    tables = []
    for number in range(FOLDS):
        advance = watcher.within(number / FOLDS, (number + 1) / FOLDS).advanced
        path = cache.path_for("held-out", *key, number)
        table = cached_mentions(path, partial(_scored, _Fold(sentences, number), advance))
        tables.append(replace(table, sentence=table.sentence * FOLDS + number))
    return MentionTable.end_to_end(tables, [0] * FOLDS).distinct()


def _scored(fold: _Fold, advance: Callable[[float], None]) -> MentionTable:
    """Train on the other folds, and score this one's predicted and gold mentions."""
    advance(0)
    import_torch()
    from hpner.networks.devices import choose_device
    from hpner.training import feature_runs
    from hpner.training.features.trainers import feature_trainer
    from hpner.training.runs import Data, Run

    run = Run(Data("", list(fold.sentences), list(fold.held_out)), _OPTIONS, None)
    network, examples = feature_runs.set_up(run, _flat(fold.train), choose_device(_OPTIONS.device))
    trainer = feature_trainer(network, examples, feature_runs.recipe_for(_OPTIONS))
    for epoch in range(_OPTIONS.epoch_count):
        trainer.run_epoch(epoch)
        advance((epoch + 1) / _OPTIONS.epoch_count)
    decoder = network.decoder(network.index(fold.held_out))
    gold = MentionTable.of(_flat(fold.held_out))
    mentions = MentionTable.union([decoder.mentions(scored=()), gold])
    return replace(mentions, score=decoder.scores_of(mentions, None, 0.0))


def _flat(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Keep the longest of any mentions that overlap, since a model gives each token one tag."""
    gold = MentionTable.of(sentences).in_text
    longest = replace(gold, score=gold.length.astype(np.float64)).without_overlaps()
    return list(sentences) if len(longest) == len(gold) else longest.onto(sentences)
