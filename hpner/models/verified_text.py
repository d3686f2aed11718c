"""A promise that rests on marks, in plain words."""

from collections.abc import Iterator

from hpner.models.promise_phrases import confidence, outcome, percent
from hpner.models.verified_point import Marked, Unit, Verdict, VerifiedPoint
from hpner.system.errors import counted

_DIGITS_SHOWN = 12


def about_type(point: VerifiedPoint, type_: str) -> str:
    verdict = point.promises[type_]
    measured_on = "in the list of distinct names" if point.per == "name" else ""
    parts = [outcome(point, type_, measured_on)]
    if verdict.kept:
        found = counted(verdict.found.total, point.per)
        parts.append(f"That keeps {verdict.kept.total:,} of the {found} found.")
        parts.append(_about_marks(verdict.kept, "those kept"))
    else:
        parts += _about_failure(verdict, type_, point.per)
    return " ".join(parts)


def _about_marks(part: Marked, which: str) -> str:
    share = percent(round(part.right / part.marked, 3))
    if part.marked == part.total:
        return f"All {which} were marked, and {part.right:,} were right ({share})."
    return f"Of {which}, {part.marked:,} were marked, and {part.right:,} were right ({share})."


def _about_failure(verdict: Verdict, type_: str, per: Unit) -> Iterator[str]:
    if not verdict.found.total:
        yield f"The model finds no {type_} in this collection."
        return
    yield f"The model finds {counted(verdict.found.total, per)}."
    yield _about_marks(verdict.found, "those")
    if verdict.highest:
        yield f"These marks would support about {percent(verdict.highest)}."
    if verdict.marks_needed:
        needed = f"{percent(verdict.wanted)} would take about {verdict.marks_needed:,} marks"
        yield f"If the same figures held, {needed}."
    else:
        yield "More marks are unlikely to help. Try a better model, or one trained on such text."


def about_cover(point: VerifiedPoint) -> str:
    """Say which tagger and which text the promise is for."""
    collection = point.collection
    documents = counted(collection.documents, "document")
    parts = [
        f"The promise holds with {confidence(point)}, for this tagger",
        f"({point.model}, identity {point.identity[:_DIGITS_SHOWN]}) on the whole of",
        f"{collection.name} ({documents}, fingerprint {collection.fingerprint[:_DIGITS_SHOWN]})",
        "as it was tagged for the review, and as the marks judged it.",
        "It says nothing of other text, of a part of this text, or of the mentions that the",
        "tagger misses.",
    ]
    if point.per == "name":
        parts.append("A name counts as right if its best-scored mention is.")
    return " ".join(parts)


def warning(point: VerifiedPoint) -> str | None:
    if not point.other_risks:
        return None
    return (
        f"This is one of {1 + len(point.other_risks)} tries with this tagger on this collection, "
        "and each is a chance to pass by luck. If you chose among them, or began one for what "
        f"another showed, the confidence is {percent(point.overall_confidence)}."
    )
