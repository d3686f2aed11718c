"""Knowing a model by the bytes of its files, cheaply enough for every run of a page."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from hpner.system.files import written


def files_digest(paths: Iterable[Path]) -> str:
    """Give one digest of some files. They are read again only if one has been written to."""
    return _digest(tuple((path, written(path)) for path in paths))


def content_digest(content: bytes) -> str:
    """Give what `files_digest` will of the one file that holds this."""
    return hashlib.sha256(hashlib.sha256(content).digest()).hexdigest()


@lru_cache(maxsize=64)
def _digest(files: tuple[tuple[Path, tuple[int, ...]], ...]) -> str:
    digest = hashlib.sha256()
    for path, _ in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
