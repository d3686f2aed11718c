"""Argilla 1's records for token classification: an `annotation`, a `prediction` and a `status`."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape
from hpner.corpus.reading.source_file import SourceFile


def _recognises(record: Record) -> bool:
    return {"text", "tokens", "annotation", "prediction", "status"} <= record.keys()


def _records(file: SourceFile, record: Record, line: int) -> Iterator[Record]:
    is_done = record.get("annotation") is not None and record.get("status") != "Discarded"
    if file.role in ("gold", "reference") and not is_done:
        file.note("records that were discarded or not yet labelled, left out", line)
    else:
        yield record | {"spans": record.get("annotation")}


SHAPE = Shape(_recognises, _records)
