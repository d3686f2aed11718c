"""A language model's answer whose types are the record's own keys: `{"ORG": ["Kestrel"]}`.

Its other forms are plain records.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from hpner.corpus.reading.headings import is_named
from hpner.corpus.reading.records.entries import Record, Shape
from hpner.corpus.reading.records.items import Item
from hpner.corpus.reading.records.label_keys import USUAL_KEYS
from hpner.corpus.reading.records.plain import TEXT_KEYS
from hpner.corpus.reading.source_file import SourceFile
from hpner.text.schemes import parse_tag

_OTHER_KINDS = ("token", "pos", "chunk", "sentence", "id", "document", "score")


@lru_cache(maxsize=256)
def _is_label_key(key: str) -> bool:
    is_sided = is_named("predicted", key) or is_named("gold", key)
    return is_sided or key.lower() in (*USUAL_KEYS, "answer")


def _lists_by_type(record: Record) -> Record:
    def holds_strings(key: str, value: Any) -> bool:
        if value is None:
            return key.isupper()
        return isinstance(value, list) and all(isinstance(string, str) for string in value)

    if any(map(_is_label_key, map(str, record))):
        return {}
    lists = {str(key): value for key, value in record.items() if holds_strings(str(key), value)}
    lists = {k: v for k, v in lists.items() if not (v and all(map(parse_tag, v)) and "O" in v)}
    return {k: v for k, v in lists.items() if not any(is_named(kind, k) for kind in _OTHER_KINDS)}


def _recognises(record: Record) -> bool:
    """Beside a text, a list of strings could be anything, unless its key is in capitals."""
    lists = _lists_by_type(record)
    is_alone = all(key in lists or value is None for key, value in record.items())
    return is_alone or (bool(lists) and all(key.isupper() for key in lists))


def _records(file: SourceFile, record: Record, _line: int) -> Iterator[Record]:
    lists = _lists_by_type(record)
    others = {key: value for key, value in record.items() if key not in lists}
    has_text = any(str(key).lower() in TEXT_KEYS for key in record)
    key = "entities" if has_text or file.role != "predictions" else "predictions"
    is_one = (lists or not record) and not file.labels_key
    has_failed = bool(lists) and all(strings is None for strings in lists.values())
    yield others | {key: None if has_failed else lists} if is_one else record


def is_an_answer(value: Any) -> bool:
    """Say whether a JSON list is one answer's strings, and not a list of records."""

    def is_a_string(item: Any) -> bool:
        if isinstance(item, list):
            return [*map(type, item)] == [str, str]
        if not isinstance(item, dict) or any(isinstance(v, list | dict) for v in item.values()):
            return False
        return Item(item, {}).looks_like_a_mention

    return isinstance(value, list) and all(map(is_a_string, value))


SHAPE = Shape(_recognises, _records)
