"""GLiNER's training data: `tokenized_text`, and under `ner` each span's first and last token."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape
from hpner.corpus.reading.source_file import SourceFile

_PLAIN_KEYS = {"tokenized_text": "tokens", "ner": "spans"}


def _recognises(record: Record) -> bool:
    return isinstance(record.get("tokenized_text"), list)


def _records(_file: SourceFile, record: Record, _line: int) -> Iterator[Record]:
    yield {_PLAIN_KEYS.get(key, key): value for key, value in record.items()}


SHAPE = Shape(_recognises, _records, "last token")
