"""A model's mentions on a split. The neutral ones are kept on disk, and so need no torch."""

import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
import safetensors.numpy

from hpner import locations
from hpner.corpus.passages import passage_numbers
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.store.files import write_whole
from hpner.store.packed import digest
from hpner.workflows.sources import Model, Predictions
from hpner.workflows.splits import Split

_CACHE_VERSION = 1  # raise it whenever a model would decode differently
_IMPORTING = threading.Lock()
_COLUMNS = ("sentence", "first", "last", "type", "score")


def mentions_of(
    model: Model, split: Split, costs: Costs | None, o_bias: float, scored: Collection[str] | None
) -> MentionTable:
    """`scored` may name the only types that need scores."""
    if isinstance(model, Predictions):
        return model.by_digest[split.tokens_digest].mentions
    return (
        _decoded(model, split, costs, o_bias, scored) if costs or o_bias else _neutral(model, split)
    )


def warm_up(models: Sequence[Model], split: Split) -> None:
    """Loads the models in the background, so that a first drag of the costs need not wait."""

    def work() -> None:
        with suppress(InputError):  # the drag itself will say what is wrong
            for model in models:
                if model.abilities.can_tag and not model.is_slow:
                    _warm(model, model.view_of(split))

    threading.Thread(target=work, daemon=True).start()


def wait_for_imports() -> None:
    """Other libraries look into torch, and fail if they find it half loaded."""
    with _IMPORTING:
        pass


@lru_cache(maxsize=16)
def _warm(model: Model, split: Split) -> None:
    _decoded(model, split, None, 0.0, None)


def _decoded(
    model: Model, split: Split, costs: Costs | None, o_bias: float, scored: Collection[str] | None
) -> MentionTable:
    with _IMPORTING:
        from hpner.workflows import running  # it loads torch

    return running.decoder(model, split).mentions(costs, o_bias, scored=scored)


def _neutral(model: Model, split: Split) -> MentionTable:
    read = split.tokens_digest, digest(passage_numbers(split.sentences).tobytes())
    key = repr([_CACHE_VERSION, model.identity, split.digest, read])
    path = locations.home() / "cache" / f"mentions-{digest(key.encode())[:24]}.safetensors"
    types = np.array(sorted(model.types))
    with suppress(OSError, LookupError, safetensors.SafetensorError):
        stored = safetensors.numpy.load(path.read_bytes())
        stored["type"] = types[stored["type"]]
        return MentionTable(*(stored[name] for name in _COLUMNS))
    table = _decoded(model, split, None, 0.0, None)
    columns = {name: getattr(table, name) for name in _COLUMNS}
    with suppress(InputError):  # a full disk costs only time
        write_whole(
            path, safetensors.numpy.save(columns | {"type": types.searchsorted(table.type)})
        )
    return table
