"""A model's mentions on a split. The neutral ones are kept on disk, and so need no torch."""

import threading
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from hpner.corpus.sentences import Sentence
from hpner.corpus.table import MentionTable
from hpner.errors import EXPLAINED
from hpner.models.costs import Costs
from hpner.models.settings import Settings
from hpner.store import cache
from hpner.workflows.evaluation.splits import Split, Text
from hpner.workflows.models.sources import Model, Predictions, Runnable

_IMPORTING = threading.Lock()


def mentions_of(
    model: Model, split: Split, costs: Costs | None, o_bias: float, scored: Collection[str] | None
) -> MentionTable:
    """Give a model's mentions on the gold's tokens. `split` is the model's view of it.

    `scored` may name the only types that need scores.
    """
    if isinstance(model, Predictions):
        return model.by_digest[split.tokens_digest].mentions
    assert isinstance(model, Runnable)
    return split.resplit.onto_gold(mentions_in(model, split.text, costs, o_bias, scored))


def mentions_in(
    model: Runnable, text: Text, costs: Costs | None, o_bias: float, scored: Collection[str] | None
) -> MentionTable:
    if costs or o_bias:
        return _decoded(model, text, costs, o_bias, scored)
    path = cache.path_for("mentions", model.identity, text.tokens_digest, text.context_digest)
    return cache.mentions(path, lambda: _decoded(model, text, None, 0.0, None))


def tagged(model: Model, sentences: Iterable[Sentence], settings: Settings) -> list[Sentence]:
    """New text, of which nothing is kept."""
    assert isinstance(model, Runnable)
    with _IMPORTING:
        from hpner.workflows.evaluation import running  # it loads torch

    return list(running.tagger(model).tag_sentences(sentences, settings))


def warm_up(models: Sequence[Model], split: Split) -> None:
    """Loads the models in the background, so that a first drag of the costs need not wait."""

    def work() -> None:
        with suppress(*EXPLAINED):  # the drag itself will say what is wrong
            for model in models:
                if model.abilities.can_tag and not model.is_slow:
                    _warm(model, model.view_of(split).text)

    threading.Thread(target=work, daemon=True).start()


def wait_for_imports() -> None:
    """Other libraries look into torch, and fail if they find it half loaded."""
    with _IMPORTING:
        pass


@lru_cache(maxsize=16)
def _warm(model: Model, text: Text) -> None:
    _decoded(model, text, None, 0.0, None)


def _decoded(
    model: Model, text: Text, costs: Costs | None, o_bias: float, scored: Collection[str] | None
) -> MentionTable:
    with _IMPORTING:
        from hpner.workflows.evaluation import running  # it loads torch

    return running.decoder(model, text).mentions(costs, o_bias, scored=scored)
