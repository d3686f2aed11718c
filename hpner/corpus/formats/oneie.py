"""OneIE's shape, in which GENIA and ACE are shared: `tokens` and `entity_mentions`."""

from collections.abc import Iterator

from hpner.corpus.reading.records.entries import Record, Shape, objects_in
from hpner.corpus.reading.source_file import SourceFile


def _recognises(record: Record) -> bool:
    return all(isinstance(record.get(key), list) for key in ("tokens", "entity_mentions"))


def _records(file: SourceFile, record: Record, _line: int) -> Iterator[Record]:
    plain = {key: value for key, value in record.items() if not str(key).endswith("_mentions")}
    if "entity_mentions" in record:
        plain["spans"] = objects_in(record, "entity_mentions")
    if record.get("doc_id") is not None:
        plain["document_id"] = file.document_number(str(record["doc_id"]))
    yield plain


SHAPE = Shape(_recognises, _records, "tokens")
