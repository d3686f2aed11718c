"""From a review's marks to thresholds. The loosest one that passes its test is chosen."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hpner.evaluation.verifying.bounds import most_wrong
from hpner.evaluation.verifying.review import Review, Thresholds
from hpner.models.verified_point import Marked, Verdict, VerifiedPoint
from hpner.system.errors import InputError, counted
from hpner.text.tokens import Ints

_FEWEST_MARKS = 10  # above a threshold, or a lucky handful of mentions could be all that is kept
_LEAST_TENTHS = 100  # of a point, in a precision that is worth offering
_MORE_MARKS = (1.25, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000)


@dataclass(frozen=True, eq=False)
class Tally:
    """For each of a type's thresholds, what it keeps, and the marks among that."""

    kept: Ints
    marked: Ints
    wrong: Ints
    risk: float

    @classmethod
    def of(
        cls, thresholds: Thresholds, scores: Sequence[float], marks: Sequence[bool], risk: float
    ) -> "Tally":
        """Count the marks, given the score of each mention that was marked."""
        rising = np.sort(scores)
        rising_wrong = np.sort(np.array(scores)[~np.array(marks)])
        marked = len(rising) - rising.searchsorted(thresholds.values)
        wrong = len(rising_wrong) - rising_wrong.searchsorted(thresholds.values)
        return cls(np.array(thresholds.kept), marked, wrong, risk)

    @property
    def is_a_census(self) -> bool:
        return bool(self.marked[-1] == self.kept[-1])

    def allowed(self, wanted: float) -> Ints:
        """Give the most wrong marks with which each threshold passes. No mark has a say in it."""
        fewest = 0 if self.is_a_census else min(_FEWEST_MARKS, self.marked[-1])
        is_tried = self.marked >= fewest
        limits = np.full(len(self.kept), -1)
        limits[is_tried] = most_wrong(self.kept[is_tried], self.marked[is_tried], wanted, self.risk)
        return limits

    def loosest(self, wanted: float) -> int | None:
        """Give the place of the loosest threshold that keeps a precision, if any does."""
        passing = np.flatnonzero(self.wrong <= self.allowed(wanted))
        return int(passing[-1]) if len(passing) else None

    def highest(self, under: float = 1) -> float | None:
        """Give the highest precision that some threshold keeps, to a tenth of a point."""
        options = range(_LEAST_TENTHS, math.ceil(round(1000 * under, 6)))

        def fails(tenths: int) -> bool:
            return self.loosest(tenths / 1000) is None

        passing = bisect_left(options, True, key=fails)
        return options[passing - 1] / 1000 if passing else None

    def marks_needed(self, wanted: float) -> int | None:
        """Estimate how many marks a precision would take, if the same shares were wrong."""
        has_enough = self.marked >= min(_FEWEST_MARKS, self.marked[-1])
        shares_wrong = np.where(has_enough, self.wrong / np.maximum(self.marked, 1), 1)
        if self.is_a_census or shares_wrong.min() > 1 - wanted:
            return None
        for times in _MORE_MARKS:
            marks = min(math.ceil(times * self.marked[-1]), int(self.kept[-1]))
            marked = self.kept * marks // self.kept[-1]
            wrong = np.round(shares_wrong * marked).astype(np.int64)
            if Tally(self.kept, marked, wrong, self.risk).loosest(wanted) is not None:
                return marks
        return None

    def at(self, place: int) -> Marked:
        marked = int(self.marked[place])
        return Marked(int(self.kept[place]), marked, marked - int(self.wrong[place]))


def tally_for(review: Review, type_: str) -> Tally | None:
    """Count a type's marks, if it has mentions. One that is yet to be made counts as right."""
    assert review.plan
    places = [index for index, item in enumerate(review.items) if item.type == type_]
    if not places:
        return None
    scores = [review.items[index].score or 0.0 for index in places]
    marks = [review.marks[index] is not False for index in places]
    return Tally.of(review.plan.thresholds[type_], scores, marks, review.plan.aim.risk_of_a_type)


def conclude(review: Review, other_risks: Sequence[float] = ()) -> VerifiedPoint:
    """Give a finished review's operating point. A type that cannot be promised is left out."""
    plan = review.plan
    if not plan:
        raise InputError("an audit has no record of its tagger, so it gives none; start a review")
    if not review.is_done:
        left = counted(len(review.unmarked), "mark")
        raise InputError(f"{left} to go; stopping early would void the promise")
    verdicts = {type_: _verdict(review, type_) for type_ in plan.aim.precisions}
    thresholds = dict(plan.settings.thresholds)
    left_out = set(plan.settings.left_out)
    for type_, verdict in verdicts.items():
        if verdict.threshold is None:
            thresholds.pop(type_, None)
            left_out.add(type_)
        else:
            thresholds[type_] = verdict.threshold
    settings = replace(plan.settings, thresholds=thresholds, left_out=tuple(sorted(left_out)))
    return VerifiedPoint(
        review.tagger,
        plan.identity,
        settings,
        plan.aim.confidence,
        plan.aim.per,
        verdicts,
        plan.collection,
        plan.seed,
        tuple(other_risks),
        plan.splitter,
    )


def _verdict(review: Review, type_: str) -> Verdict:
    assert review.plan
    wanted = review.plan.aim.precisions[type_]
    tally = tally_for(review, type_)
    if not tally:
        return Verdict(wanted, Marked(0, 0, 0))
    place = tally.loosest(wanted)
    if place is None:
        highest, needed = tally.highest(under=wanted), tally.marks_needed(wanted)
        return Verdict(wanted, tally.at(-1), highest=highest, marks_needed=needed)
    # The mentions under a threshold that the tagger already had were never sampled.
    its_own = review.plan.settings.thresholds.get(type_, 0.0)
    threshold = max(review.plan.thresholds[type_].values[place], its_own)
    return Verdict(wanted, tally.at(-1), threshold, tally.at(place))
