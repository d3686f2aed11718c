"""Measuring one of the workspace's models on a split, through the app's caches."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from hpner.analysis.pairing import Labelled
from hpner.corpus.sentences import Sentence
from hpner.corpus.splitter import Splitter
from hpner.corpus.table import MentionTable
from hpner.models.costs import Costs
from hpner.models.settings import Settings
from hpner.workflows.evaluation.mentions import mentions_in, mentions_of
from hpner.workflows.evaluation.points import in_force
from hpner.workflows.evaluation.splits import Split, Text
from hpner.workflows.exports import measuring
from hpner.workflows.exports.measuring import Measurement
from hpner.workflows.models.sources import Model, Runnable


def on_split(model: Model, split: Split, settings: Settings, name: str) -> Measurement:
    """Measure a model at the app's settings. `name` stands for the split in the promise."""
    settings = in_force(settings, model)
    splitter = model.known_splitter if isinstance(model, Runnable) else None
    found = _measured(model, splitter, split, settings.costs, settings.o_bias, settings.alone, name)
    return replace(found, model=model.name, settings=replace(settings, alone=found.settings.alone))


@lru_cache(maxsize=8)
def _measured(
    model: Model,
    _splitter: Splitter | None,  # an export equals its model, and may have another
    split: Split,
    costs: Costs | None,
    o_bias: float,
    is_alone: bool,
    name: str,
) -> Measurement:
    gold = Labelled(name, split.sentences)
    settings = Settings(costs=costs, o_bias=o_bias, alone=is_alone)
    likely_seen = None if model.seen else split.corpus_seen
    if not isinstance(model, Runnable):
        mentions = mentions_of(model, split, None, 0.0, None)
        return measuring.of_predictions(model.name, mentions, settings, gold, likely_seen)

    def run(sentences: Sequence[Sentence]) -> MentionTable:
        return mentions_in(model, Text.of(sentences), costs, o_bias, None)

    return measuring.of_model(model.name, model, settings, gold, run, likely_seen)
