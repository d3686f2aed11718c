"""The id by which a user knows a record."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from hpner.corpus.reading.records.entries import MISSING, Record, value_at
from hpner.corpus.reading.source_file import SourceFile
from hpner.system.errors import encodable

# In lower case with no signs, and the likeliest first.
_NAMES = ("id", "docid", "documentid", "recordid", "textid", "customid", "uid", "uuid", "idx")


def id_of(file: SourceFile, record: Record, line: int) -> str | int | None:
    """Give the value under the key that the user names, or else under one that means an id."""
    if "id" in file.keys:
        value = value_at(record, file.keys["id"])
        if value is MISSING:
            file.lacks_key(file.keys["id"], line)
    else:
        meta = record.get("meta")
        key = id_key(record)
        value = record[key] if key else meta.get("id") if isinstance(meta, dict) else None
    if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, float) and value.is_integer():  # as pandas stores ids beside a null
        return int(value)
    return value if type(value) is int else encodable(str(value))


def id_key(keys: Iterable[str]) -> str | None:
    """Find the key or heading that means an id. One such as `user_id` may be another thing's."""
    return _id_key(tuple(keys))


@lru_cache(maxsize=256)
def _id_key(keys: tuple[str, ...]) -> str | None:
    by_name = {re.sub(r"[\W_]", "", key.lower()): key for key in reversed(keys)}
    return next((by_name[name] for name in _NAMES if name in by_name), None)
