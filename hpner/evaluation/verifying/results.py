"""What a finished review gives: a tagger, the mentions that it keeps, and their names."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from hpner.evaluation.measures.auditing import precision_interval
from hpner.evaluation.verifying.review import Review
from hpner.evaluation.verifying.sampling import Found, name_in, one_line
from hpner.models import exports, verified_text
from hpner.models.model import Model
from hpner.models.verified_point import MARKS_NAME, MENTIONS_NAME, NAMES_NAME, VerifiedPoint
from hpner.system.errors import InputError
from hpner.text.row_files import csv_parts, inert
from hpner.text.rows import Row

_AUDIT_CONFIDENCE = 0.95
_MARK_COLUMNS = ("document", "start", "end", "text", "type", "score", "mark", "context")


class Finished(NamedTuple):
    """A finished review, with all that its export takes."""

    model: Model
    point: VerifiedPoint
    review: Review
    found: Found


class Name(NamedTuple):
    """A distinct name, with its counts among the kept mentions, and its best-scored one."""

    name: str
    type: str
    mentions: int
    documents: int
    score: float | None
    example: str
    document: Hashable
    start: int
    end: int


def kept_rows(found: Found, point: VerifiedPoint) -> list[Row]:
    """List the mentions that the verified tagger gives on the collection."""
    promised = point.promised_types if point.per == "mention" else []
    cutoffs = point.settings.cutoffs
    kept = (row for row in found.rows if (row.score or 0) >= cutoffs.get(row.type, 0))
    return [row._replace(promised=row.type in promised) for row in kept]


def kept_names(found: Found, point: VerifiedPoint) -> list[Name]:
    """List the names that a review per name promises, the commonest first."""
    counts: Counter[tuple[str, str]] = Counter()
    documents = defaultdict(set)
    for row in kept_rows(found, point):
        counts[row.type, name_in(row)] += 1
        documents[row.type, name_in(row)].add(row.document)
    names = []
    for index, example in found.examples.items():
        best = found.rows[index]
        key = best.type, name_in(best)
        if key in counts:
            sizes = counts[key], len(documents[key])
            of_best = best.score, example, best.document, best.start, best.end
            names.append(Name._make([name_in(best), best.type, *sizes, *of_best]))
    return sorted(names, key=lambda each: (-each.mentions, each.type, each.name))


def mentions_csv(found: Found, point: VerifiedPoint) -> bytes:
    """Write the kept mentions, just as `hpner tag --to csv` does."""
    return b"".join(csv_parts(kept_rows(found, point)))


def names_csv(found: Found, point: VerifiedPoint) -> bytes:
    return as_csv(Name._fields, kept_names(found, point))


def marks_csv(review: Review) -> bytes:
    """Write the marks so far. The scores wait for the last one, since they would sway the rest."""
    rows = []
    for item, mark in zip(review.items, review.marks, strict=True):
        if mark is not None:
            end = None if item.start is None else item.start + len(item.mention)
            score = item.score if review.is_done else None
            word = "right" if mark else "wrong"
            context = one_line(item.before + item.mention + item.after)
            place = item.document, item.start, end
            rows.append((*place, item.mention, item.type, score, word, context))
    return as_csv(_MARK_COLUMNS, rows)


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write a table for a spreadsheet. Without a byte order mark, Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def save(finished: Finished, out: Path, *, overwrite: bool) -> None:
    """Export the tagger with its tables, or fail and write nothing if no type is promised."""
    model, point, review, found = finished
    if not point.promised_types:
        reasons = " ".join(verified_text.about_types(point))
        raise InputError(f"no type can be promised, so nothing is written to {out}. {reasons}")
    tables = {MENTIONS_NAME: mentions_csv(found, point), MARKS_NAME: marks_csv(review)}
    if point.per == "name":
        tables[NAMES_NAME] = names_csv(found, point)
    exports.export(model, point, out, overwrite=overwrite, tables=tables)


def as_json(point: VerifiedPoint) -> dict[str, Any]:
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
