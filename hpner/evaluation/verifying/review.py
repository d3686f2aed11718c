"""A review: a sample of a tagger's mentions in unlabelled text, and a yes or no on each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import get_args

from hpner.evaluation.promises import tuning
from hpner.evaluation.promises.thresholds import DEFAULT_CONFIDENCE
from hpner.models.settings import Settings
from hpner.models.tagger import CANNOT_TAG, Tagger
from hpner.models.verified_point import Collection, Unit
from hpner.system.errors import InputError, shorten
from hpner.system.files import json_digest
from hpner.text.splitting.splitter import Splitter

DEFAULT_MARKS, MARKS_RANGE = 400, (1, 1_000_000)
RULE = "A mention is right if its type and both its edges are."

Mark = bool | None  # None until the mention is marked


@dataclass(frozen=True)
class Aim:
    """What a review is to show. `marks` is for each type."""

    precisions: dict[str, float]
    marks: int = DEFAULT_MARKS
    confidence: float = DEFAULT_CONFIDENCE
    per: Unit = "mention"

    @property
    def risk_of_a_type(self) -> float:
        """Each type's equal share of the risk, so that the promises hold all together."""
        return (1 - self.confidence) / len(self.precisions)


@dataclass(frozen=True)
class Item:
    """A sampled mention in its context. One of an audit does not say where it was found."""

    before: str
    mention: str
    after: str
    type: str
    score: float | None
    document: str | None = None
    start: int | None = None


@dataclass(frozen=True)
class Thresholds:
    """A type's candidate thresholds, strictest first, and how many mentions or names each keeps."""

    values: tuple[float, ...]
    kept: tuple[int, ...]

    @property
    def total(self) -> int:
        return self.kept[-1] if self.kept else 0


@dataclass(frozen=True)
class Plan:
    """All that is fixed before the first mark. `identity` is that of the model."""

    identity: str
    settings: Settings
    splitter: Splitter | None
    collection: Collection
    aim: Aim
    seed: int
    thresholds: dict[str, Thresholds]


@dataclass(frozen=True)
class Review:
    """Some `items` drawn from `total` mentions or names, with a mark for each.

    An audit is a review with no `plan`. It measures a precision, and chooses no threshold.
    """

    tagger: str
    text: str
    total: int
    items: tuple[Item, ...]
    marks: tuple[Mark, ...] = ()
    plan: Plan | None = None

    def __post_init__(self) -> None:
        if not len(self.marks) <= len(self.items) <= self.total:
            raise ValueError("its counts do not agree")

    def with_marks(self, marks: Sequence[Mark]) -> "Review":
        """Give it these marks for its first items, and none for the rest."""
        unmarked = [None] * (len(self.items) - len(marks))
        return replace(self, marks=(*marks, *unmarked))

    @property
    def unmarked(self) -> list[int]:
        return [index for index, mark in enumerate(self.marks) if mark is None]

    @property
    def marked(self) -> int:
        return len(self.marks) - self.marks.count(None)

    @property
    def is_done(self) -> bool:
        return self.marked == len(self.items)

    @cached_property
    def digest(self) -> str:
        """A digest of the sample, which is the same whatever is marked."""
        return json_digest([(i.before, i.mention, i.after, i.type) for i in self.items])


def aim_for(
    tagger: Tagger,
    precision: float | Mapping[str, float],
    only: Sequence[str] = (),
    marks: int = DEFAULT_MARKS,
    confidence: float = DEFAULT_CONFIDENCE,
    per: Unit = "mention",
) -> Aim:
    """Check what a user asks for. One precision is for `only` those types, or all that it tags."""
    if not tagger.abilities.can_tag:
        raise InputError.at(tagger.name, None, CANNOT_TAG)
    left_out = tagger.settings.left_out
    if not (only or isinstance(precision, Mapping)):
        only = [type_ for type_ in tagger.types if type_ not in left_out]
    precisions = tuning.aim_for(precision, only, tagger.types, confidence, "mentions").precisions
    for type_ in precisions:
        if type_ in left_out:
            cause = f"this export leaves {type_} out; verify the model that it was made from"
            raise InputError.at(tagger.name, None, cause)
    fewest, most = MARKS_RANGE
    if not (isinstance(marks, Integral) and fewest <= marks <= most):
        raise InputError(f"the marks are a whole number from {fewest} to {most:,}, not {marks!r}")
    if per not in get_args(Unit):
        raise InputError(f"a review is per mention or per name, not {shorten(str(per))}")
    wanted = {type_: float(value) for type_, value in precisions.items()}
    return Aim(wanted, int(marks), float(confidence), per)
