"""What a finished review shows, for a program and in words."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from hpner.evaluation.measures.auditing import precision_interval
from hpner.evaluation.verifying.review import Review
from hpner.evaluation.verifying.sampling import Found
from hpner.models.model import Model
from hpner.models.verified_point import VerifiedPoint

_AUDIT_CONFIDENCE = 0.95


class Finished(NamedTuple):
    """A finished review, with all that its tagger and its tables take."""

    model: Model
    point: VerifiedPoint
    review: Review
    found: Found


def as_json(point: VerifiedPoint, tables: Path | None) -> dict[str, Any]:
    collection = point.collection
    return {
        "thresholds": {type_: verdict.threshold for type_, verdict in point.promises.items()},
        "confidence": point.confidence,
        "overall_confidence": point.overall_confidence,
        "per": point.per,
        "by_type": {type_: asdict(verdict) for type_, verdict in point.promises.items()},
        "tagger": {"name": point.model, "identity": point.identity},
        "collection": {
            "name": collection.name,
            "documents": collection.documents,
            "fingerprint": collection.fingerprint,
        },
        "seed": point.seed,
        "tables": str(tables) if tables else None,
    }


def about_audit(audit: Review) -> str:
    """Say what a finished audit found. Its sample is of all its types together."""
    right, marked = audit.marks.count(True), len(audit.marks)
    if marked == audit.total:
        return f"{right} of {marked} are right, and this text has no more of the promised types."
    low, high = precision_interval(right, marked, audit.total, _AUDIT_CONFIDENCE)
    return (
        f"{right} of {marked} are right. Over this text's {audit.total:,} mentions of the "
        f"promised types, precision is from {low:.1%} to {high:.1%}, with "
        f"{_AUDIT_CONFIDENCE:.0%} confidence."
    )
