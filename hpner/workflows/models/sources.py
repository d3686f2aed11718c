"""Whatever gives scored mentions for a split: a checkpoint, an ensemble, a hub model, predictions.

Two are equal if their content is, so that caches never go by a name. Free of torch.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from hpner.analysis.seen import Hashes, Seen
from hpner.corpus.splitter import Splitter
from hpner.corpus.table import token_counts
from hpner.errors import InputError, check_type
from hpner.models.settings import Abilities, Settings
from hpner.models.templates import missing_columns
from hpner.store import checkpoints
from hpner.store.card import Card, read_card
from hpner.store.ensembles import Ensemble
from hpner.store.hub import HubCard
from hpner.store.points import POINT_NAME, Point
from hpner.store.predictions import Predicted
from hpner.workflows.evaluation.splits import Split
from hpner.workflows.models import hub
from hpner.workflows.models.old_splitters import fitting_splitter


@dataclass(frozen=True)
class Model(ABC):
    """An export has a `point`, whose settings a threshold can only make stricter."""

    name: str = field(compare=False)
    point: Point | None = field(default=None, compare=False, kw_only=True)

    @property
    @abstractmethod
    def abilities(self) -> Abilities: ...

    @property
    @abstractmethod
    def corpus(self) -> str | None:
        """The name of the corpus that it was trained on, or added for."""

    @property
    def exported(self) -> Settings | None:
        return self.point.settings if self.point else None

    @property
    def types(self) -> tuple[str, ...]:
        return self.abilities.types

    @property
    def seen(self) -> Seen | None:
        return None

    @property
    def training_names(self) -> Hashes | None:
        """The names that it was trained on, if it has a record of them all."""
        return self.seen.mentions if self.seen and not self.seen.is_partial else None

    @property
    def is_slow(self) -> bool:
        """Whether its first reading of a split may take minutes."""
        return False

    @property
    def why_no_costs(self) -> str | None:
        if self.point:
            return "it is an export, whose settings are fixed"
        return self.abilities.why_no_costs

    def covers(self, split: Split) -> bool:
        return True

    def view_of(self, split: Split) -> Split:
        """Give the split as this model reads it."""
        return split

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        """What stops it from being shown on this corpus at all."""
        return None


@dataclass(frozen=True)
class Runnable(Model):
    """One that can tag new text."""

    @property
    @abstractmethod
    def identity(self) -> list[object]:
        """All that decides its mentions in given tokens, fit for JSON."""

    @property
    def splitter(self) -> Splitter:
        return self.known_splitter or Splitter()

    @property
    def known_splitter(self) -> Splitter | None:
        """An export keeps the one with which its promise was measured."""
        return (self.point and self.point.splitter) or self.training_splitter

    @property
    def training_splitter(self) -> Splitter | None:
        """How its corpus was split, if that is known."""
        return None

    def view_of(self, split: Split) -> Split:
        is_alone = bool(self.point and self.point.settings.alone)
        if not (is_alone or split.has_raw_text):
            return split
        splitter = self.splitter if split.has_raw_text else split.splitter
        return replace(split, is_alone=is_alone, splitter=splitter)


@dataclass(frozen=True)
class Trained(Runnable):
    folder: Path = field(compare=False)
    card: Card

    @property
    def identity(self) -> list[object]:
        card = self.card
        return [card.weights, card.vectors, asdict(card.network), asdict(card.scoring)]

    @property
    def abilities(self) -> Abilities:
        return Abilities.of(self.card.network)

    @property
    def corpus(self) -> str:
        return self.card.training.corpus

    @property
    def training_splitter(self) -> Splitter | None:
        return self.card.splitter or fitting_splitter(self.folder, self.card)

    @cached_property
    def seen(self) -> Seen | None:
        return checkpoints.read_seen(self.folder, self.card)

    @property
    def is_slow(self) -> bool:
        return bool(self.card.network.backbone)

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        lacking = missing_columns(self.card.network.templates, [s.sentences[0] for s in splits])
        if not lacking:
            return None
        return f"needs a {' and a '.join(lacking)} column, which this corpus lacks"


@dataclass(frozen=True)
class FromHub(Runnable):
    card: HubCard
    content: str

    @property
    def identity(self) -> list[object]:
        return [self.content, self.card.labels, self.card.renames]

    @cached_property
    def abilities(self) -> Abilities:
        return hub.abilities_of(self.card)

    @property
    def corpus(self) -> str | None:
        return self.card.corpus

    @property
    def is_slow(self) -> bool:
        return True


@dataclass(frozen=True)
class Pooled(Runnable):
    """`echo` was fitted on the dev split of `fitted_on`, whose sentences' hashes are `dev`."""

    members: tuple[Runnable, ...]
    echo: float = 0.0
    fitted_on: str | None = field(default=None, compare=False)
    dev: tuple[int, ...] = field(default=(), compare=False)

    @property
    def identity(self) -> list[object]:
        return [self.echo, *(member.identity for member in self.members)]

    @cached_property
    def abilities(self) -> Abilities:
        return Abilities.pooled([member.abilities for member in self.members])

    @property
    def corpus(self) -> str | None:
        return self.fitted_on or self.members[0].corpus

    @property
    def training_splitter(self) -> Splitter | None:
        """The members read the same tokens, and the first that has a splitter decides them."""
        return next(filter(None, (member.training_splitter for member in self.members)), None)

    @cached_property
    def seen(self) -> Seen | None:
        return Seen.pooled([member.seen for member in self.members], self.dev)

    @property
    def is_slow(self) -> bool:
        return any(member.is_slow for member in self.members)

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

    def covers(self, split: Split) -> bool:
        return split.tokens_digest in self.by_digest

    def why_unfit(self, splits: Iterable[Split]) -> str | None:
        return None if any(map(self.covers, splits)) else "holds predictions for other sentences"


def model_of(name: str, source: Path | HubCard | Ensemble) -> Runnable:
    if isinstance(source, Ensemble):
        members = tuple(model_of(name, member) for member in source.members)
        return Pooled(name, members, source.echo, source.corpus, source.dev)
    if isinstance(source, HubCard):
        return FromHub(name, source, hub.content_digest(source))
    return Trained(name, source.absolute(), read_card(source))  # a worker may be in another folder


def check_thresholds(model: Model, folder: Path) -> None:
    """Refuse an export's threshold for a misspelt type, which would leave the real one without."""
    for type_ in model.exported.cutoffs if model.exported else ():
        try:
            check_type(type_, model.types, "this model's")
        except InputError as error:
            raise InputError.at(folder / POINT_NAME, None, str(error)) from None


@lru_cache(maxsize=256)
def learnt_share(model: Model, split: Split) -> float:
    """Of the split's tokens, those in sentences that the model is known to have trained on."""
    if not model.seen:
        return 0.0
    text = model.view_of(split).text
    lengths = token_counts(text.sentences)
    return float(lengths[np.isin(text.hashes, model.seen.train)].sum() / lengths.sum())
