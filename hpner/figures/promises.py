"""What is promised, and what an audit found."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd

from hpner.evaluation.measures.auditing import precision_interval
from hpner.evaluation.measures.counts import percent
from hpner.figures.palette import Palette
from hpner.figures.tables import TYPE, frame
from hpner.models.point import Point
from hpner.text.records import as_record
from hpner.text.sentences import Sentence
from hpner.workspace.audits import Audit, Item

AUDIT_CONFIDENCE = 0.95


def thresholds(point: Point) -> pd.DataFrame:
    rows = []
    for type_, own in sorted(point.promises.items(), key=lambda pair: not pair[1].promised):
        rules = {
            "promised, and exported" if own.promised else "no promise, so left out": own.promised,
            "best F1 that reaches it, with no promise": own.face_value,
        }
        for rule, choice in rules.items():
            figures = {
                "Threshold": choice.threshold if choice else "not reached",
                "Precision here": percent(choice.precision) if choice else None,
                "Recall here": percent(choice.recall) if choice else None,
            }
            rows.append({TYPE: type_, "Wanted": percent(own.wanted), "Rule": rule} | figures)
    return frame(rows)


def mentions_in(texts: Mapping[str, Sequence[Sentence]]) -> pd.DataFrame:
    """Of tagged files of raw text. Offsets count each file's own characters."""
    rows = []
    for file, sentences in texts.items():
        for record in (as_record(sentence) for sentence in sentences if sentence.mentions):
            text, shift = record["text"], record["meta"]["start"]
            for span in record["spans"]:
                start, end = span["start"], span["end"]
                found = [text[start:end], span["label"], span["score"]]
                rows.append([file, shift + start, shift + end, *found, text])
    columns = ["File", "Start", "End", "Mention", TYPE, "Score", "Text"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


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
    marks = ["right" if mark else "wrong" for mark in audit.marks]
    return frame(
        [
            {"Mark": mark, "Mention": item.mention, TYPE: item.type, "Score": item.score}
            | {"Text": item.before + item.mention + item.after}
            for item, mark in zip(audit.items, marks, strict=False)
        ]
    )


def in_context(item: Item, palette: Palette) -> str:
    """Without its score, which would sway the mark."""
    style = f'class="hpner-type" style="--type:{palette.of_type(item.type)}"'
    mention = f"<mark {style}>{escape(item.mention)} <small>{escape(item.type)}</small></mark>"
    text = escape(item.before) + mention + escape(item.after)
    return f'<div class="hpner-preview audit"><p>{text}</p></div>'
