"""An operating point whose promise rests on marks, and covers one collection of text alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from hpner.models.settings import Settings
from hpner.text.splitting.splitter import Splitter

Unit = Literal["mention", "name"]
DIGEST_DIGITS = 16  # that are kept of each document's SHA-256


@dataclass(frozen=True)
class Collection:
    """The documents that were tagged for a review, as they were then.

    `digests` has the start of each one's SHA-256, with spaces between, and `fingerprint` is a
    digest of those.
    """

    name: str
    fingerprint: str
    documents: int
    digests: str

    def holds(self, text_digest: str) -> bool:
        return text_digest[:DIGEST_DIGITS] in self._digests

    @cached_property
    def _digests(self) -> frozenset[str]:
        return frozenset(self.digests.split())


@dataclass(frozen=True)
class Marked:
    """A number of mentions or names, how many of them were marked, and how many marked right."""

    total: int
    marked: int
    right: int


@dataclass(frozen=True)
class Verdict:
    """What the marks show of one type. `kept` is the part of `found` that the threshold keeps.

    With no threshold, `highest` is the precision that these marks would have supported, and
    `marks_needed` how many `wanted` would take if the same figures held.
    """

    wanted: float
    found: Marked
    threshold: float | None = None
    kept: Marked | None = None
    highest: float | None = None
    marks_needed: int | None = None


@dataclass(frozen=True)
class VerifiedPoint:
    """An operating point, whose promises hold together for one model on one collection.

    `other_risks` has the risk of each other try at the same, among which a user could choose.
    """

    model: str
    identity: str
    settings: Settings
    confidence: float
    per: Unit
    promises: dict[str, Verdict]
    collection: Collection
    seed: int
    other_risks: tuple[float, ...] = ()
    splitter: Splitter | None = None
    libraries: tuple[str, ...] = ()  # with which it was measured, as in `Abilities`

    @property
    def promised_types(self) -> list[str]:
        return [type_ for type_, verdict in self.promises.items() if verdict.kept]

    @property
    def overall_confidence(self) -> float:
        """The confidence that is left to one who takes the best of all the reviews."""
        return max(0.0, round(self.confidence - sum(self.other_risks), 6))

    def types_promised_in(self, text_digest: Callable[[], str]) -> list[str]:
        """List the types whose mentions are promised in the document that has this SHA-256.

        A promise on the list of names is none on the mentions.
        """
        is_covered = self.per == "mention" and self.collection.holds(text_digest())
        return self.promised_types if is_covered else []
