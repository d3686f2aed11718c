"""What a review's marks can show at best. It is said before the first, and reads none of them."""

from typing import NamedTuple

from hpner.evaluation.verifying.bounds import best_on_a_large_collection
from hpner.evaluation.verifying.review import Aim, Review
from hpner.evaluation.verifying.verdicts import tally_for
from hpner.models.promise_phrases import percent
from hpner.system.errors import counted


class Prospect(NamedTuple):
    words: str
    is_within_reach: bool


def about_large_collections(aim: Aim) -> Prospect:
    """Say what an aim's marks can show before the text is tagged. On a small one they show more."""
    best = best_on_a_large_collection(aim.marks, aim.risk_of_a_type)
    marks = counted(aim.marks, "mark")
    words = f"On a large collection, {marks} for a type can show at best {percent(best)} precision."
    return Prospect(words, best >= max(aim.precisions.values()))


def prospects(review: Review) -> list[Prospect]:
    """Say of each type what its marks would show if all were right."""
    if not review.plan:
        return []
    unmarked = review.with_marks(())
    return [_prospect(unmarked, type_) for type_ in review.plan.aim.precisions]


def _prospect(review: Review, type_: str) -> Prospect:
    assert review.plan
    aim = review.plan.aim
    wanted = aim.precisions[type_]
    tally = tally_for(review, type_)
    if not tally:
        return Prospect(f"{type_}: the model finds none in this collection.", False)
    total, marks = tally.at(-1).total, tally.at(-1).marked
    found = counted(total, aim.per)
    if tally.is_a_census:
        words = f"{type_}: all that was found is to be marked ({found}), so the result is exact."
        return Prospect(words, True)

    highest = tally.highest()
    best = f"at best {percent(highest)} precision" if highest else "nothing"
    words = f"{type_}: {counted(marks, 'mark')} among {found} can show {best}, if all are right."
    if tally.loosest(wanted) is None:
        needed = tally.marks_needed(wanted)
        words += f" So {percent(wanted)} is out of reach"
        words += f", and takes about {needed:,} marks or more." if needed else "."
        return Prospect(words, False)
    allowed = int(tally.allowed(wanted)[-1])
    if allowed >= 0:
        most = f"at most {allowed:,}" if allowed else "none"
        words += f" To keep every {aim.per} at {percent(wanted)}, {most} may be wrong."
    return Prospect(words, True)
