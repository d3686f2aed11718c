"""Which of some operating points is best at a precision, by how much, and where."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hpner.evaluation.measures.counts import LENGTH_LABELS, count, length_class
from hpner.evaluation.measures.findings import FALSE_NEGATIVES, Findings, Kind, judge
from hpner.evaluation.measures.intervals import Draws, Resampler, ratio
from hpner.evaluation.measures.slices import sliced
from hpner.evaluation.outcome import Outcome


class Lead(NamedTuple):
    """Gold mentions: all of them, and those that just one of two models finds."""

    gold: Findings
    only_ahead: Findings
    only_behind: Findings


class Losses(NamedTuple):
    """What a model made of some gold mentions that it does not keep."""

    under_threshold: int
    wrong_span_or_type: int
    unnoticed: int


class Group(NamedTuple):
    """A slice's gold mentions, and those that just one of the first two finds."""

    by: str
    name: str
    gold: int
    only_ahead: int
    only_behind: int

    @property
    def lead(self) -> float:
        return 100 * (self.only_ahead - self.only_behind) / self.gold


def recall_at(outcome: Outcome, type_: str | None, precision: float) -> float | None:
    """Give the recall at a precision, or None. Each type has its own threshold, as in an export."""
    if type_ is None:
        return count(outcome.matched(precision).findings).recall or None
    point = outcome.curve(type_).at_precision(precision)
    return point.recall if point else None


def most_recall_first(
    outcomes: Iterable[Outcome], type_: str | None, precision: float
) -> list[Outcome]:
    """Rank by recall at a precision. Those that miss it follow, by F0.5 as they are set."""

    def merit(outcome: Outcome) -> tuple[bool, float]:
        recall = recall_at(outcome, type_, precision)
        if recall:
            return True, recall
        found = count(outcome.findings.of_type(type_))
        return False, 5 * found.tp / max(1, 5 * found.tp + 4 * found.fp + found.fn)

    return sorted(outcomes, key=merit, reverse=True)


class Comparison:
    """A comparison of the best two outcomes, by a paired bootstrap over documents.

    They meet at the precision wanted if both reach it and have curves of their own, and else as
    they are set.
    """

    def __init__(self, outcomes: Sequence[Outcome], type_: str | None, wanted: float) -> None:
        self.type = type_
        self.wanted = wanted
        self.split = outcomes[0].split
        self._resampler = Resampler(self.split.sentences)
        self.ranked = most_recall_first(outcomes, type_, wanted)
        self.recalls = {o.name: recall_at(o, type_, wanted) for o in self.ranked}

        first, *others = self.ranked
        # A pin that only moves the first one's threshold is no rival.
        rivals = [o for o in others if o.uncut is not first.uncut or o.tagger.point]
        self._pair = first, (rivals or others)[0]
        reach = [bool(self.recalls[outcome.name]) for outcome in self._pair]
        self.is_reached = any(reach)
        self.is_matched = all(reach) and bool(rivals)
        self.ahead, self.behind = (o.matched(wanted) if self.is_matched else o for o in self._pair)

    @property
    def counts_as_set(self) -> bool:
        """Whether they also meet as set. One with no scores cannot trade precision for recall."""
        return not (self.is_matched and all(o.tagger.abilities.has_scores for o in self._pair))

    def rows(self, outcome: Outcome) -> Findings:
        return outcome.findings.of_type(self.type)

    @cached_property
    def lead(self) -> Lead:
        gold = self.rows(self.ahead).of_kinds((Kind.CORRECT, *FALSE_NEGATIVES))
        ours = self.rows(self.ahead).of_kinds((Kind.CORRECT,))
        theirs = self.rows(self.behind).of_kinds((Kind.CORRECT,))
        return Lead(gold, ours.where(~ours.among(theirs)), theirs.where(~theirs.among(ours)))

    @cached_property
    def gap(self) -> Draws:
        """The difference in recall at the precision wanted, if `is_matched`."""
        return self.drawn_recalls[self.ahead.name] - self.drawn_recalls[self.behind.name]

    @cached_property
    def gaps_as_set(self) -> dict[str, Draws]:
        ours, theirs = map(self.drawn_as_set, self._pair)
        return {name: ours[name] - theirs[name] for name in ours}

    @cached_property
    def losses(self) -> Losses:
        """What the second made of the mentions that only the first finds."""
        uncut = judge(self.split.gold, self.behind.uncut)
        fates = [uncut.of_kinds((kind,)) for kind in (Kind.CORRECT, Kind.OVERLAPPED, Kind.MISSED)]
        return Losses(*(int(self.lead.only_ahead.among(fate).sum()) for fate in fates))

    @cached_property
    def drawn_recalls(self) -> dict[str, Draws]:
        """The resampled recalls at the precision wanted, of the outcomes that reach it."""
        reaching = (o for o in self.ranked if self.recalls[o.name])
        return {
            o.name: self._resampler.recall_at(o.decoded.findings.of_type(self.type), self.wanted)
            for o in reaching
        }

    def drawn_as_set(self, outcome: Outcome) -> dict[str, Draws]:
        rows = self.rows(outcome)
        drawn = self._resampler.count
        correct = drawn(rows.of_kinds((Kind.CORRECT,)))
        return {
            "Precision": ratio(correct, drawn(rows.where(rows.is_predicted))),
            "Recall": ratio(correct, correct + drawn(rows.of_kinds(FALSE_NEGATIVES))),
        }

    @cached_property
    def groups(self) -> list[Group]:
        ahead = self._slice_sizes(self.lead.only_ahead)
        behind = self._slice_sizes(self.lead.only_behind)
        gold = self._slice_sizes(self.lead.gold)
        return [Group(*key, size, ahead[key], behind[key]) for key, size in gold.items() if size]

    def unreached(self, outcome: Outcome) -> list[str]:
        return [t for t in self.split.types if not recall_at(outcome, t, self.wanted)]

    def other_winners(self) -> dict[str, list[str]]:
        """Find the outcomes that beat the leader on types not in view, with those types."""
        winners: dict[str, list[str]] = {}
        for type_ in self.split.types:
            recalls = {o.name: recall_at(o, type_, self.wanted) or 0 for o in self.ranked}
            best = max(recalls, key=recalls.__getitem__)
            if type_ != self.type and best != self.ahead.name:
                winners.setdefault(best, []).append(type_)
        return winners

    def _slice_sizes(self, rows: Findings) -> dict[tuple[str, str], int]:
        """Count the rows in each slice, under the way of slicing and the slice's name."""
        lengths = np.bincount(length_class(rows.length), minlength=len(LENGTH_LABELS)).tolist()
        sizes = {("Tokens", label): n for label, n in zip(LENGTH_LABELS, lengths, strict=True)}
        seen = self.ahead.seen
        for by, name, part in sliced(rows, self.split.sentences, seen.mentions if seen else None):
            sizes[by, name] = len(part.kind)
        return sizes
