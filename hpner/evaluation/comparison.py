"""Which of some operating points is best at a precision, by how much, and where."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hpner.evaluation.measures import leads
from hpner.evaluation.measures.counts import LENGTH_LABELS, count, length_class
from hpner.evaluation.measures.findings import FALSE_NEGATIVES, Findings, Kind, judge
from hpner.evaluation.measures.intervals import Draws, Resampler, ratio
from hpner.evaluation.measures.slices import sliced
from hpner.evaluation.outcome import Outcome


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
    """None if it keeps nothing there. Each type has its own threshold, as in an export."""
    if type_ is None:
        return count(outcome.matched(precision).findings).recall or None
    point = outcome.curve(type_).at_precision(precision)
    return point.recall if point else None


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


class Comparison:
    """Between the best two, by a paired bootstrap over documents.

    They meet at the precision wanted if both reach it and have curves of their own, and else as
    they are set.
    """

    def __init__(self, outcomes: Sequence[Outcome], type_: str | None, wanted: float) -> None:
        self.type, self.wanted, self.split = type_, wanted, outcomes[0].split
        self._resampler = Resampler(self.split.sentences)
        self.ranked = most_recall_first(outcomes, type_, wanted)
        self.recalls = {o.name: recall_at(o, type_, wanted) for o in self.ranked}
        first, *others = self.ranked
        rivals = [o for o in others if o.uncut is not first.uncut or o.tagger.point]  # no own pin
        self._pair = first, (rivals or others)[0]
        reach = [bool(self.recalls[outcome.name]) for outcome in self._pair]
        self.is_reached, self.is_matched = any(reach), all(reach) and bool(rivals)
        self.ahead, self.behind = (o.matched(wanted) if self.is_matched else o for o in self._pair)

    @property
    def counts_as_set(self) -> bool:
        """Also if one has no scores, and so cannot turn its spare precision into recall."""
        return not (self.is_matched and all(o.tagger.abilities.has_scores for o in self._pair))

    def rows(self, outcome: Outcome) -> Findings:
        return outcome.findings.of_type(self.type)

    @cached_property
    def lead(self) -> leads.Lead:
        return leads.lead(self.rows(self.ahead), self.rows(self.behind))

    @cached_property
    def gap(self) -> Draws:
        """In recall at the precision wanted, if `is_matched`."""
        return self.drawn_recalls[self.ahead.name] - self.drawn_recalls[self.behind.name]

    @cached_property
    def gaps_as_set(self) -> dict[str, Draws]:
        ours, theirs = map(self.drawn_as_set, self._pair)
        return {name: ours[name] - theirs[name] for name in ours}

    @cached_property
    def losses(self) -> leads.Losses:
        """What the second made of the mentions that only the first finds."""
        return leads.losses(self.lead.only_ahead, judge(self.split.gold, self.behind.uncut))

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
        """Each one that keeps more recall than the leader, and the most, on types not in view."""
        winners: dict[str, list[str]] = {}
        for type_ in (own for own in self.split.types if own != self.type):
            recalls = {o.name: recall_at(o, type_, self.wanted) or 0 for o in self.ranked}
            if (best := max(recalls, key=recalls.__getitem__)) != self.ahead.name:
                winners.setdefault(best, []).append(type_)
        return winners

    def _sliced(self, rows: Findings) -> Iterator[tuple[str, str, Findings]]:
        for index, label in enumerate(LENGTH_LABELS):
            yield "Tokens", label, rows.where(length_class(rows.length) == index)
        seen = self.ahead.seen
        yield from sliced(rows, self.split.sentences, seen.mentions if seen else None)
