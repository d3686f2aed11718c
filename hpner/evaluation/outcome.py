"""What a tagger does on a split, at one operating point."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from hpner.evaluation.measures.curves import Curve, curve
from hpner.evaluation.measures.findings import FALSE_POSITIVES, Findings, Kind, judge
from hpner.evaluation.splits import Split
from hpner.models.settings import UNREACHED, Settings
from hpner.models.tagger import Tagger
from hpner.text.mention_table import MentionTable
from hpner.text.seen import Seen
from hpner.text.tokens import Ints

Thresholds = tuple[tuple[str, float], ...]


class Judged:
    """Some mentions, judged against some gold. `document` is each sentence's.

    `cut` is `cut_at`, or the Evaluator's cache of it.
    """

    def __init__(
        self,
        mentions: MentionTable,
        gold: MentionTable,
        document: Ints,
        cut: "Callable[[Judged, Thresholds], Judged]",
    ) -> None:
        self.mentions = mentions
        self.findings = judge(gold, mentions)
        self._gold = gold
        self._document = document
        self._cut = cut
        self._curves: dict[str | None, Curve] = {}

    def curve(self, type_: str | None) -> Curve:
        if type_ not in self._curves:
            self._curves[type_] = curve(self.findings.of_type(type_), self._document)
        return self._curves[type_]

    def thresholded(self, thresholds: Mapping[str, float]) -> "Judged":
        return self._cut(self, tuple(thresholds.items())) if thresholds else self

    def cut_at(self, thresholds: Thresholds) -> "Judged":
        kept = self.mentions.thresholded(dict(thresholds))
        return Judged(kept, self._gold, self._document, self._cut)


@dataclass(frozen=True, eq=False)
class Outcome:
    """`decoded` is what the tagger gives before `thresholds`, of which `UNREACHED` keeps nothing.

    An export cannot go below its own thresholds, so `decoded` is cut there, and `uncut` is not.
    """

    name: str
    tagger: Tagger
    split: Split
    settings: Settings
    thresholds: dict[str, float]
    decoded: Judged
    uncut: MentionTable

    @cached_property
    def findings(self) -> Findings:
        return self.decoded.thresholded(self.thresholds).findings

    @cached_property
    def seen(self) -> Seen | None:
        """The model's training text or, for one that cannot tell, the corpus's."""
        return self.tagger.model.seen or self.split.corpus_seen()

    def curve(self, type_: str | None) -> Curve:
        return self.decoded.curve(type_)

    def matched(self, precision: float) -> "Outcome":
        """Read each type's threshold for a precision off this split's own curve."""
        thresholds = {}
        for type_ in self.tagger.types:
            point = self.curve(type_).at_precision(precision)
            thresholds[type_] = point.threshold if point else UNREACHED
        return replace(self, thresholds=thresholds)


def false_kinds(outcomes: Iterable[Outcome]) -> tuple[Kind, ...]:
    """List the kinds of false mention to show. Few systems can invent a string."""
    can_invent = any(outcome.uncut.invented is not None for outcome in outcomes)
    return tuple(kind for kind in FALSE_POSITIVES if can_invent or kind != Kind.INVENTED)
