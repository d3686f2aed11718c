"""A review whose marks a function makes, as in `hpner.verify`."""

from collections.abc import Callable, Iterator
from typing import Any

from hpner.evaluation.verifying import verdicts
from hpner.evaluation.verifying.prospects import prospects
from hpner.evaluation.verifying.results import Finished
from hpner.evaluation.verifying.review import Review
from hpner.models.verified_point import VerifiedPoint
from hpner.system.errors import InputError, shorten
from hpner.text.rows import Row
from hpner.workspace import review_starts, review_tries, reviews
from hpner.workspace.review_starts import Request

Judge = Callable[[dict[str, Any]], bool]
Warn = Callable[[str], object]


def judged(request: Request, judge: Judge, name: str | None, warn: Warn) -> Finished:
    """Have every sampled mention judged. Only a review with a name is stored."""
    if not callable(judge):
        raise InputError("judge is a function that takes a mention's row, and gives True or False")
    if name is None:
        review, found = request.draw()
        review = review.with_marks([mark for _, mark in _marks(request, review, judge, warn)])
        is_counted = request.given_seed is None  # a call with a seed rests on its arguments alone
        point = _counted_as_a_try(review, warn) if is_counted else verdicts.conclude(review)
        return Finished(request.tagger.model, point, review, found)

    review_starts.start_named(request, name)
    for place, mark in _marks(request, reviews.read(name), judge, warn):
        reviews.change_marks(name, [reviews.Change(place, None, mark)])
    review = reviews.read(name)
    point = reviews.conclude(review)
    return Finished(request.tagger.model, point, review, reviews.found_in(name))


def _counted_as_a_try(review: Review, warn: Warn) -> VerifiedPoint:
    assert review.plan
    try:
        review_tries.note(review.plan)
    except InputError as error:  # the marks must not be lost to a folder that cannot be written
        warn(f"This try is not recorded, so a later one will not count it: {error}")
    return reviews.conclude(review)


def _marks(
    request: Request, review: Review, judge: Judge, warn: Warn
) -> Iterator[tuple[int, bool]]:
    """Give the judge's mark for each unmarked item, with the item's place."""
    for prospect in prospects(review):
        if not prospect.is_within_reach:
            warn(prospect.words)
    # A review has each document's name as text, and the judge knows it as the caller gave it.
    names = {str(document.name): document.name for document in request.texts.documents}
    for place in review.unmarked:
        item = review.items[place]
        assert item.document is not None and item.start is not None
        document = names.get(item.document, item.document)
        end = item.start + len(item.mention)
        row = Row(document, item.start, end, item.mention, item.type, item.score, promised=False)
        answer: object = judge(row._asdict())
        if getattr(answer, "ndim", 0) or answer not in (True, False):  # "no" would count as true
            cause = f"the judge gave {shorten(repr(answer))} for {shorten(item.mention)}"
            raise InputError(f"{cause}; it must give True or False for every mention")
        yield place, bool(answer)
