"""Whether a new model is worse than an old one by more than chance, in words and as JSON."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hpner.evaluation.comparison import Comparison
from hpner.evaluation.measures.counts import count
from hpner.evaluation.measures.intervals import Interval, interval
from hpner.evaluation.outcome import Outcome
from hpner.figures import verdict
from hpner.figures.differences import REAL, TOO_FEW, judged
from hpner.models.point import FEWEST_DOCUMENTS


@dataclass(frozen=True)
class Gate:
    """A comparison of two outcomes, seen from the new one. A negative gap is a loss."""

    comparison: Comparison
    old: Outcome
    new: Outcome

    @cached_property
    def recall_gap(self) -> Interval | None:
        """The gap in recall at the precision wanted, if both reach it."""
        drawn = self.comparison.drawn_recalls
        return interval(drawn[self.new.name] - drawn[self.old.name]) if len(drawn) == 2 else None

    @cached_property
    def is_worse(self) -> bool | None:
        """Whether the new one is worse, or None if it is behind on too few documents to say."""
        old_reaches, new_reaches = (self._recall(side) > 0 for side in (self.old, self.new))
        if old_reaches != new_reaches:
            return old_reaches
        if not old_reaches:
            gaps = self._gaps(self.old, self.new)
            is_a_trade = any(self._is_real(gap) and gap.estimate > 0 for gap in gaps.values())
            return not is_a_trade and self._is_a_loss(list(gaps.values()))
        recall_gaps = [self.recall_gap]
        if not (self.old.tagger.abilities.has_scores and self.new.tagger.abilities.has_scores):
            # Just above the precision, one with no scores has no recall in many a resample. That
            # widens the interval so far that it would hide any loss.
            wanted = self.comparison.wanted
            matched = self._gaps(self.old.matched(wanted), self.new.matched(wanted))
            recall_gaps.append(matched.get("Recall"))
        return self._is_a_loss([gap for gap in recall_gaps if gap])

    @property
    def decision(self) -> str:
        old, new = self.old.name, self.new.name
        if self.is_worse is None:
            cause = f"it takes {FEWEST_DOCUMENTS} documents or more to say whether that is chance"
            return f"{new} is behind {old}, but {cause}."
        if not self.is_worse:
            return f"{new} is not worse than {old} by more than chance."
        if self._recall(self.old) and not self._recall(self.new):
            return f"{new} is worse than {old}: it no longer reaches the precision."
        return f"{new} is worse than {old} by more than chance."

    def lines(self) -> list[str]:
        return [
            verdict.conclusion(self.comparison),
            *verdict.reasons(self.comparison),
            self.decision,
        ]

    def as_json(self) -> dict[str, Any]:
        comparison = self.comparison
        return {
            "worse": self.is_worse,
            "precision": comparison.wanted,
            "type": comparison.type,
            "documents": int(comparison.split.document[-1]) + 1,
            "old": self._figures(self.old),
            "new": self._figures(self.new),
            "recall_gap": self.recall_gap._asdict() if self.recall_gap else None,
            "verdict": verdict.conclusion(comparison),
            "reasons": verdict.reasons(comparison),
            "decision": self.decision,
        }

    def _figures(self, side: Outcome) -> dict[str, Any]:
        counts = count(self.comparison.rows(side))
        as_set = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        return {"name": side.name, "recall": self._recall(side) or None, "as_set": as_set}

    def _recall(self, side: Outcome) -> float:
        return self.comparison.recalls[side.name] or 0

    def _gaps(self, old: Outcome, new: Outcome) -> dict[str, Interval]:
        """Give the gaps in precision and in recall that are defined, with no threshold moved."""
        before = self.comparison.drawn_as_set(old)
        after = self.comparison.drawn_as_set(new)
        gaps = {name: interval(after[name] - before[name]) for name in before}
        return {name: gap for name, gap in gaps.items() if gap}

    def _is_real(self, gap: Interval) -> bool:
        return judged(self.comparison, gap) == REAL

    def _is_a_loss(self, gaps: list[Interval]) -> bool | None:
        losses = [gap for gap in gaps if gap.estimate < 0]
        if any(judged(self.comparison, gap) == TOO_FEW for gap in losses):
            return None
        return any(map(self._is_real, losses))
