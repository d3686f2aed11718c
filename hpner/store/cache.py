"""What is slow to compute, kept on disk under the content of all that decides it."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from hpner import locations
from hpner.corpus.table import MentionTable, numbered
from hpner.errors import InputError
from hpner.store.files import write_whole
from hpner.store.packed import digest

Arrays = dict[str, NDArray[Any]]
_VERSION = 1  # raise it whenever a model would compute something else from the same key
_NUMBERS = ("sentence", "first", "last", "score")


def folder() -> Path:
    return locations.home() / "cache"


def path_for(kind: str, *key: object) -> Path:
    """`key` must be fit for JSON."""
    name = digest(json.dumps([_VERSION, *key]).encode())[:24]
    return folder() / f"{kind}-{name}.safetensors"


def arrays(path: Path, compute: Callable[[], Arrays]) -> Arrays:
    """A damaged file, a full disk or a read-only folder costs only time."""
    with suppress(OSError, safetensors.SafetensorError):
        return safetensors.numpy.load(path.read_bytes())
    computed = compute()
    with suppress(InputError):
        write(path, computed)
    return computed


def mentions(path: Path, compute: Callable[[], MentionTable]) -> MentionTable:
    def as_arrays() -> Arrays:
        table = compute()
        names, ids = numbered(table.type)
        spelt = np.frombuffer(json.dumps(names.tolist()).encode(), np.uint8)
        return {name: getattr(table, name) for name in _NUMBERS} | {"type": ids, "types": spelt}

    stored = arrays(path, as_arrays)
    types = np.array(json.loads(stored["types"].tobytes()), dtype=np.str_)[stored["type"]]
    return MentionTable(stored["sentence"], stored["first"], stored["last"], types, stored["score"])


def write(path: Path, content: Arrays) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in content.items()}
    write_whole(path, safetensors.numpy.save(contiguous))
