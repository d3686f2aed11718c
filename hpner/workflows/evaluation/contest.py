"""Which of some operating points is best at a precision, by how much, and where."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hpner.analysis import leads
from hpner.analysis.counts import LENGTH_LABELS, count, length_class
from hpner.analysis.findings import FALSE_NEGATIVES, Findings, Kind
from hpner.analysis.intervals import Draws, Resampler, ratio
from hpner.analysis.slices import sliced
from hpner.workflows.evaluation.points import Outcome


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
    """None if its curve never gets there. Each type has its own threshold, as in an export."""
    if not (point := outcome.curve(type_).at_precision(precision)):
        return None
    return point.recall if type_ else count(outcome.matched(precision).findings).recall


def most_recall_first(
    outcomes: Iterable[Outcome], type_: str | None, precision: float
) -> list[Outcome]:
    """Those that do not reach the precision follow, by F0.5 as they are set."""

    def merit(outcome: Outcome) -> tuple[bool, float]:
        if recall := recall_at(outcome, type_, precision):
            return True, recall
        found = count(outcome.findings.of_type(type_))
        return False, 5 * found.tp / max(1, 5 * found.tp + 4 * found.fp + found.fn)

    return sorted(outcomes, key=merit, reverse=True)


class Contest:
    """Between the best two, by a paired bootstrap over documents.

    They meet at the precision wanted if both reach it, and else as they are set.
    """

    def __init__(self, outcomes: Sequence[Outcome], type_: str | None, wanted: float) -> None:
        self.type, self.wanted, self.split = type_, wanted, outcomes[0].split
        self._resampler = Resampler(self.split.sentences)
        self.ranked = most_recall_first(outcomes, type_, wanted)
        self.recalls = {o.name: recall_at(o, type_, wanted) for o in self.ranked}
        first, *others = self.ranked
        rivals = (o for o in others if o.uncut is not first.uncut or o.model.point)  # no own pin
        pair = first, next(rivals, others[0])
        reach = [bool(self.recalls[outcome.name]) for outcome in pair]
        self.is_reached, self.is_matched = any(reach), all(reach)
        self.ahead, self.behind = (o.matched(wanted) if self.is_matched else o for o in pair)

    def rows(self, outcome: Outcome) -> Findings:
        return outcome.findings.of_type(self.type)

    @cached_property
    def lead(self) -> leads.Lead:
        return leads.lead(self.rows(self.ahead), self.rows(self.behind))

    @cached_property
    def gaps(self) -> dict[str, Draws]:
        """Between the first two."""
        if self.is_matched:
            drawn = self.drawn_recalls
            return {"Recall": drawn[self.ahead.name] - drawn[self.behind.name]}
        ours, theirs = self.drawn_as_set(self.ahead), self.drawn_as_set(self.behind)
        return {name: ours[name] - theirs[name] for name in ours}

    @cached_property
    def drawn_recalls(self) -> dict[str, Draws]:
        """At the precision wanted, of those that reach it."""
        reaching = (o for o in self.ranked if self.recalls[o.name])
        return {
            o.name: self._resampler.recall_at(o.decoded.findings.of_type(self.type), self.wanted)
            for o in reaching
        }

    def drawn_as_set(self, outcome: Outcome) -> dict[str, Draws]:
        rows, drawn = self.rows(outcome), self._resampler.count
        correct = drawn(rows.of_kinds((Kind.CORRECT,)))
        return {
            "Precision": ratio(correct, drawn(rows.where(rows.is_predicted))),
            "Recall": ratio(correct, correct + drawn(rows.of_kinds(FALSE_NEGATIVES))),
        }

    @cached_property
    def groups(self) -> list[Group]:
        each = zip(*map(self._sliced, self.lead), strict=True)
        groups = (Group(*parts[0][:2], *(len(rows.kind) for *_, rows in parts)) for parts in each)
        return [group for group in groups if group.gold]

    def unreached(self, outcome: Outcome) -> list[str]:
        return [t for t in self.split.types if not recall_at(outcome, t, self.wanted)]

    def other_winners(self) -> dict[str, list[str]]:
        """Each one that keeps the most recall on some types, and more than the leader."""
        winners: dict[str, list[str]] = {}
        for type_ in self.split.types:
            recalls = {o.name: recall_at(o, type_, self.wanted) or 0 for o in self.ranked}
            if (best := max(recalls, key=recalls.__getitem__)) != self.ahead.name:
                winners.setdefault(best, []).append(type_)
        return winners

    def _sliced(self, rows: Findings) -> Iterator[tuple[str, str, Findings]]:
        for index, label in enumerate(LENGTH_LABELS):
            yield "Tokens", label, rows.where(length_class(rows.length) == index)
        seen = self.ahead.seen
        yield from sliced(rows, self.split.sentences, seen.mentions if seen else None)
