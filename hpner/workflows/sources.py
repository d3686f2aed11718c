"""Whatever gives scored mentions for a split: a checkpoint, an ensemble, a hub model, predictions.

Two are equal if their content is, so that caches never go by a name.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import safetensors.torch
from numpy.typing import NDArray
from torch import Tensor

from hpner import locations
from hpner.analysis.seen import Seen
from hpner.corpus.table import MentionTable
from hpner.errors import InputError
from hpner.models.costs import Costs
from hpner.models.decoding import Decodes
from hpner.models.devices import choose_device
from hpner.models.network import Network
from hpner.models.neural import NeuralNetwork
from hpner.models.pooling import Pool
from hpner.models.settings import Abilities, Settings
from hpner.models.templates import missing_columns
from hpner.models.token_classifier import TagDecoder
from hpner.models.voting import decoder_for
from hpner.store import checkpoints, vector_cache
from hpner.store.card import Card
from hpner.store.ensembles import Ensemble
from hpner.store.files import write_whole
from hpner.store.hub import HubCard
from hpner.store.packed import digest
from hpner.store.predictions import Predicted
from hpner.workflows import hub
from hpner.workflows.copying import Source
from hpner.workflows.locating import Located
from hpner.workflows.splits import Split
from hpner.workflows.tagger import Tagger, load_tagger

_CACHE_VERSION = 1


@dataclass(frozen=True)
class Model(ABC):
    """An `exported` one keeps those settings, which a threshold can only make stricter."""

    name: str = field(compare=False)
    folder: Path = field(compare=False)
    exported: Settings | None = field(default=None, compare=False, kw_only=True)

    @property
    @abstractmethod
    def abilities(self) -> Abilities: ...

    @property
    @abstractmethod
    def corpus(self) -> str | None:
        """The name of the corpus that it was trained on, or added for."""

    @abstractmethod
    def decoder(self, split: Split) -> Decodes: ...

    @property
    def types(self) -> tuple[str, ...]:
        return self.abilities.types

    @property
    def source(self) -> Source | None:
        """What runs it. Predictions have nothing."""
        return None

    @property
    def seen(self) -> Seen | None:
        return None

    @property
    def is_slow(self) -> bool:
        """Whether its first reading of a split may take minutes."""
        return False

    def tagger(self) -> Tagger:
        return _tagger(self)

    @property
    def why_no_costs(self) -> str | None:
        return (
            "it is an export, whose settings are fixed"
            if self.exported
            else self.abilities.why_no_costs
        )

    def covers(self, split: Split) -> bool:
        return True

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        """What stops it from being shown on this corpus at all."""
        return None


@dataclass(frozen=True)
class Trained(Model):
    card: Card

    @property
    def abilities(self) -> Abilities:
        return Abilities.of(self.card.network)

    @property
    def corpus(self) -> str:
        return self.card.training.corpus

    @property
    def source(self) -> Path:
        return self.folder

    @cached_property
    def seen(self) -> Seen | None:
        return checkpoints.read_seen(self.folder)

    @property
    def is_slow(self) -> bool:
        return bool(self.card.network.backbone)

    def decoder(self, split: Split) -> Decodes:
        return _network_decoder(self, split)

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        lacking = missing_columns(self.card.network.templates, [s.sentences[0] for s in splits])
        return (
            f"needs a {' and a '.join(lacking)} column, which this corpus lacks"
            if lacking
            else None
        )


@dataclass(frozen=True)
class FromHub(Model):
    card: HubCard
    content: str

    @cached_property
    def abilities(self) -> Abilities:
        return hub.abilities_of(self.card)

    @property
    def corpus(self) -> str | None:
        return self.card.corpus

    @property
    def source(self) -> HubCard:
        return self.card

    @property
    def is_slow(self) -> bool:
        return True

    def decoder(self, split: Split) -> Decodes:
        return _hub_decoder(self, split)

    def logits(self, split: Split, advance: Callable[[float], object] = lambda _: None) -> Tensor:
        """They take minutes on a CPU, and so are kept on disk."""
        key = digest(f"{_CACHE_VERSION} {self.content} {split.tokens_digest}".encode())
        path = locations.home() / "cache" / f"logits-{key[:24]}.safetensors"
        with suppress(OSError, KeyError, safetensors.SafetensorError):
            return safetensors.torch.load(path.read_bytes())["logits"]
        logits = hub.load(self.card, choose_device()).logits(split.sentences, advance)
        with suppress(InputError):  # a full disk costs only time
            write_whole(path, safetensors.torch.save({"logits": logits}))
        return logits


@dataclass(frozen=True)
class Pooled(Model):
    members: tuple[Model, ...]
    echo: float
    ensemble: Ensemble = field(compare=False)

    @cached_property
    def abilities(self) -> Abilities:
        return Abilities.pooled([member.abilities for member in self.members])

    @property
    def corpus(self) -> str | None:
        return self.ensemble.corpus or self.members[0].corpus

    @property
    def source(self) -> Ensemble:
        return self.ensemble

    @cached_property
    def seen(self) -> Seen | None:
        return Seen.union(member.seen for member in self.members)

    @property
    def is_slow(self) -> bool:
        return any(member.is_slow for member in self.members)

    def decoder(self, split: Split) -> Pool:
        return _pool(self, split)

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        splits = list(splits)
        return next(filter(None, (member.why_unfit(splits) for member in self.members)), None)


@dataclass(frozen=True)
class Predictions(Model):
    content: str
    by_digest: dict[str, Predicted] = field(compare=False)

    @cached_property
    def abilities(self) -> Abilities:
        tables = [predicted.mentions for predicted in self.by_digest.values()]
        types = tuple(sorted({type_ for table in tables for type_ in table.type.tolist()}))
        has_scores = not any(np.isnan(table.score).any() for table in tables)
        return Abilities(types, "it is a file of predictions", has_scores, can_tag=False)

    @property
    def corpus(self) -> str:
        return next(iter(self.by_digest.values())).corpus

    def decoder(self, split: Split) -> Decodes:
        return _Fixed(self.by_digest[split.tokens_digest].mentions)

    def covers(self, split: Split) -> bool:
        return split.tokens_digest in self.by_digest

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        return None if any(map(self.covers, splits)) else "holds predictions for other sentences"


@dataclass(frozen=True)
class _Fixed:
    table: MentionTable

    def mentions(
        self,
        costs: Costs | None = None,
        o_bias: float = 0.0,
        *,
        scored: Collection[str] | None = None,
    ) -> MentionTable:
        return self.table

    def scores_of(
        self, candidates: MentionTable, costs: Costs | None, o_bias: float
    ) -> NDArray[np.float64]:
        return candidates.among(self.table).astype(float)


@lru_cache(maxsize=2)
def _tagger(model: Model) -> Tagger:
    if model.source is None:
        raise InputError(f"{model.name} is a file of predictions, and cannot tag new text")
    return load_tagger(Located(model.source))


@lru_cache(maxsize=8)
def _members(model: Trained) -> tuple[Network, ...]:
    members = checkpoints.load(model.folder, choose_device()).members
    for member in members:
        if isinstance(member, NeuralNetwork):
            member.cache = vector_cache.cached
    return members


@lru_cache(maxsize=8)
def _pool(model: Pooled, split: Split) -> Pool:
    return Pool([member.decoder(split) for member in model.members], split.sentences, model.echo)


@lru_cache(maxsize=16)
def _network_decoder(model: Trained, split: Split) -> Decodes:
    return decoder_for(_members(model), split.sentences)


@lru_cache(maxsize=16)
def _hub_decoder(model: FromHub, split: Split) -> Decodes:
    tags, renames = hub.tags_of(model.card), dict(model.card.renames)
    return TagDecoder(model.logits(split), tags, renames, split.sentences)
