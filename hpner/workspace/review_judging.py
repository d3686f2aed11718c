"""A review whose marks a function makes, as in `hpner.verify`."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from hpner.evaluation.verifying import verdicts
from hpner.evaluation.verifying.prospects import prospects
from hpner.evaluation.verifying.results import Finished
from hpner.evaluation.verifying.review import Review
from hpner.system.errors import InputError, shorten
from hpner.text.rows import Row
from hpner.workspace import review_starts, reviews
from hpner.workspace.review_starts import Request

Judge = Callable[[dict[str, Any]], bool]
Warn = Callable[[str], object]
_SEED_BITS = 32


def judged(request: Request, judge: Judge, name: str | None, warn: Warn) -> Finished:
    """Have every sampled mention judged. Only a review with a name is stored."""
    if not callable(judge):
        raise InputError("judge is a function that takes a mention's row, and gives True or False")
    if name is None:
        if request.given_seed is None:
            request = replace(request, given_seed=secrets.randbits(_SEED_BITS))
        review, found = request.draw()
        review = review.with_marks([mark for _, mark in _marks(request, review, judge, warn)])
        return Finished(request.tagger.model, verdicts.conclude(review), review, found)

    review_starts.start_named(request, name)
    for place, mark in _marks(request, reviews.read(name), judge, warn):
        reviews.change_marks(name, [reviews.Change(place, None, mark)])
    review = reviews.read(name)
    point = reviews.conclude(name, review)
    return Finished(request.tagger.model, point, review, reviews.found_in(name))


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
