"""What is promised, and what an audit found."""

from collections.abc import Mapping
from html import escape

import pandas as pd

from hpner.evaluation.measures.auditing import precision_interval
from hpner.evaluation.measures.counts import percent
from hpner.figures.palette import Palette
from hpner.figures.sentences import mark_tags
from hpner.figures.tables import TYPE, frame
from hpner.models.point import Point
from hpner.system.errors import in_words
from hpner.workspace.audits import Audit, Item

AUDIT_CONFIDENCE = 0.95
_AT_FACE_VALUE = "best F1 that reaches it, with no promise"


def thresholds(point: Point) -> pd.DataFrame:
    rows = []
    for type_, promise in sorted(point.promises.items(), key=lambda pair: not pair[1].promised):
        fate = "promised, and exported" if promise.promised else "no promise, so left out"
        for rule, choice in ((fate, promise.promised), (_AT_FACE_VALUE, promise.face_value)):
            figures: list[object] = ["not reached", None, None]
            if choice:
                figures = [choice.threshold, percent(choice.precision), percent(choice.recall)]
            rows.append([type_, percent(promise.wanted), rule, *figures])
    return frame(rows, [TYPE, "Wanted", "Rule", "Threshold", "Precision here", "Recall here"])


def about_lowering(lowered: Mapping[str, float], default: float) -> str:
    """Say that some types' precisions are not the default, and why."""
    types = in_words(list(lowered))
    taken = f"{min(lowered.values()):.0%}, the highest" if len(lowered) == 1 else "the highest"
    return (
        f"The default of {default:.0%} cannot be promised for {types} here. Until you choose a "
        f"precision, this page takes {taken} that is safe to offer."
    )


def audit_result(audit: Audit) -> str:
    right, marked = sum(audit.marks), len(audit.marks)
    if marked == audit.total:
        return f"{right} of {marked} are right, and this text has no more of the promised types."
    low, high = precision_interval(right, marked, audit.total, AUDIT_CONFIDENCE)
    return (
        f"{right} of {marked} are right. Over this text's {audit.total:,} mentions of the promised "
        f"types, precision is from {low:.1%} to {high:.1%}, with {AUDIT_CONFIDENCE:.0%} confidence."
    )


def audit_marks(audit: Audit) -> pd.DataFrame:
    rows = []
    for item, is_right in zip(audit.items, audit.marks, strict=False):
        row = {"Mark": "right" if is_right else "wrong", "Mention": item.mention, TYPE: item.type}
        rows.append(row | {"Score": item.score, "Text": item.before + item.mention + item.after})
    return frame(rows)


def in_context(item: Item, palette: Palette) -> str:
    """Mark an audit's mention in its text, without its score, which would sway the user."""
    opening, closing = mark_tags(item.type, None, palette)
    text = escape(item.before) + opening + escape(item.mention) + closing + escape(item.after)
    return f'<div class="hpner-preview audit"><p>{text}</p></div>'
