"""Dataturks: `content`, and an `annotation` of `points` whose `end` is their last character."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape, integer, objects_in
from hpner.corpus.reading.source_file import SourceFile


def _recognises(record: Record) -> bool:
    if "content" not in record or "annotation" not in record:
        return False
    marks = record["annotation"] or []
    return isinstance(marks, list) and all(isinstance(m, dict) and "points" in m for m in marks)


def _records(file: SourceFile, record: Record, line: int) -> Iterator[Record]:
    if record.get("annotation") is None and file.role != "text":
        file.note("tasks that were skipped or not yet labelled, left out", line)
        return
    spans = []
    for mark in objects_in(record, "annotation"):
        if not mark.get("label"):
            file.note("spans with no type, left out", line)
            continue
        for point in objects_in(mark, "points"):
            spans.append(
                point | {"end": integer(point.get("end"), "end") + 1, "label": mark["label"]}
            )
    yield {key: value for key, value in record.items() if key != "annotation"} | {"spans": spans}


SHAPE = Shape(_recognises, _records)
