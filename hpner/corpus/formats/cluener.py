"""CLUENER: under `label`, each type's names, with the first and last character of each place."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape, integer
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import InputError


def _recognises(record: Record) -> bool:
    types = record.get("label")
    if not (isinstance(types, dict) and types and "text" in record):
        return False
    return all(isinstance(names, dict) for names in types.values())


def _records(_file: SourceFile, record: Record, _line: int) -> Iterator[Record]:
    try:
        spans = [
            {"start": first, "end": integer(last, "end") + 1, "label": type_, "text": name}
            for type_, names in record["label"].items()
            for name, places in names.items()
            for first, last in places
        ]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError('the "label" of CLUENER is as in {"name": {"林青禾": [[0, 2]]}}') from None
    yield {key: value for key, value in record.items() if key != "label"} | {"spans": spans}


SHAPE = Shape(_recognises, _records)
