"""Mentions that are slow to find, kept on disk."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hpner.system import cache
from hpner.text.mention_table import MentionTable, numbered


def cached_mentions(path: Path, compute: Callable[[], MentionTable]) -> MentionTable:
    def as_arrays() -> cache.Arrays:
        table = compute()
        names, numbers = numbered(table.type)
        spelt = np.frombuffer(json.dumps(names.tolist()).encode(), np.uint8)
        columns = {name: getattr(table, name) for name in ("sentence", "first", "last", "score")}
        if table.is_ragged is not None:
            columns["is_ragged"] = table.is_ragged
        return columns | {"type": numbers, "types": spelt}

    stored = cache.arrays(path, as_arrays)
    types = np.array(json.loads(stored["types"].tobytes()), dtype=np.str_)[stored["type"]]
    places = stored["sentence"], stored["first"], stored["last"]
    return MentionTable(*places, types, stored["score"], stored.get("is_ragged"))
