"""SpERT's data and output: `tokens`, `entities` that end before their `end`, and `relations`."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape
from hpner.corpus.reading.source_file import SourceFile


def _recognises(record: Record) -> bool:
    """With a text beside the tokens, the offsets could be characters."""
    if not all(isinstance(record.get(key), list) for key in ("tokens", "entities", "relations")):
        return False
    keys = {"type", "start", "end"}
    are_spans = all(isinstance(each, dict) and keys <= each.keys() for each in record["entities"])
    return are_spans and "text" not in record


def _records(_file: SourceFile, record: Record, _line: int) -> Iterator[Record]:
    yield record


SHAPE = Shape(_recognises, _records, "tokens")
